package filetree

import "strings"

// Node is a file, or a folder of a run of files in a list.
type Node struct {
	// Name is relative to the parent. A folder's ends in a slash, and takes in the folders below it for
	// as long as each is the only thing in the one above.
	Name string
	// Path is the whole of it.
	Path string
	// First and End bound the node's files in the list.
	First, End int
	Parent     *Node
	Children   []*Node

	index  int // among its siblings
	shared int // bytes with which both its name and the previous sibling's begin
}

// IsFile is false for a folder and for a root.
func (n *Node) IsFile() bool { return len(n.Children) == 0 }

// Holds reports whether the file with this index is the node, or is in it.
func (n *Node) Holds(file int) bool { return n.First <= file && file < n.End }

// New makes the tree of paths[first:end], which must be in the order of ComparePaths. The root has no name.
func New(paths []string, first, end int) *Node {
	root := &Node{First: first, End: end}
	root.addChildren(paths)
	return root
}

// AddTree puts the tree of the next so many paths under a heading. That tree is still a root: it has no Parent.
func (n *Node) AddTree(heading string, paths []string, count int) {
	root := New(paths, n.End, n.End+count)
	root.Name = heading
	n.Children = append(n.Children, root)
	n.End = root.End
}

func (n *Node) addChildren(paths []string) {
	for first := n.First; first < n.End; {
		child := n.childAt(paths, first)
		if len(n.Children) > 0 {
			child.shared = sharedPrefix(n.Children[child.index-1].Name, child.Name)
		}
		n.Children = append(n.Children, child)
		first = child.End
	}
}

// childAt makes the child that begins with a file.
func (n *Node) childAt(paths []string, first int) *Node {
	path := paths[first]
	start := len(n.Path)
	child := &Node{Name: path[start:], Path: path, First: first, End: first + 1, Parent: n, index: len(n.Children)}
	slash := strings.IndexByte(child.Name, '/')
	if slash < 0 {
		return child
	}
	folder := path[:start+slash+1]
	for child.End < n.End && strings.HasPrefix(paths[child.End], folder) {
		child.End++
	}
	shared := path[:sharedPrefix(path, paths[child.End-1])]
	child.Path = shared[:strings.LastIndexByte(shared, '/')+1]
	child.Name = child.Path[start:]
	child.addChildren(paths)
	return child
}

// Find gives the node of a file that is in this one.
func (n *Node) Find(file int) *Node {
	for _, child := range n.Children {
		if child.Holds(file) {
			return child.Find(file)
		}
	}
	return n
}
