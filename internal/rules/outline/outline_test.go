package outline

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"revq/internal/rules/diff"
)

func parse(t testing.TB, file, text string) Parsed {
	t.Helper()
	parsed, err := Parse(file, text, time.Now().Add(time.Minute))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// samples have, for each language, definitions among things that only look like them.
var samples = map[string]struct{ text, want string }{
	"a.py": {`import x

# Says why.
@cache(
    size=2)
async def load(a,
b):
    text = """
def not_this(): pass
"""
    return a + \
b

class Model(Base):
    def forward(self): return 1

    class Inner:
        pass
x = 1
`, "function load 3-12; class Model 14-18; function Model.forward 15-15; class Model.Inner 17-18"},

	"a.cu": {`#define CHECK(x) \
  if (!(x)) { abort();
namespace ops {
const char* doc = R"DOC(void no() { " )DOC";
void declared(int a);
template <class T>
__global__ void __launch_bounds__(256) kernel(T* x) {
  if (x) { run(x); }
}
class API Pool final : public Base<int> {
 public:
  Pool() : a_(1), b_{2} {}
  bool operator()(int a) const { return '}'; }
};
Pool<T>::~Pool() noexcept {}
auto sum(struct Pair p) -> int { return 1'000; }
typedef struct { int a; } Point;
TEST(Pool, Grows) {}
REGISTER_OP(Relu, 14)
    .Input("x");
}
`, "macro CHECK 1-2; function kernel 6-9; class Pool 10-14; function Pool::Pool 12-12; " +
		"function Pool::operator() 13-13; function Pool::~Pool 15-15; function sum 16-16; type Point 17-17; " +
		"function TEST(Pool, Grows) 18-18; macro REGISTER_OP(Relu) 19-20"},

	"a.go": {`package a

// Set says why.
type Set[T any] struct {
	each func()
}

type (
	ID int
)

func (s *Set[T]) Add(a interface{}) struct{} {
	f := func() {}
}

var g = func() {}

func Map[T any](a T) {}
`, "type Set 3-6; type ID 9-9; function Set.Add 12-14; function Map 18-18"},

	"a.rs": {`/// Says why.
#[derive(Debug)]
pub struct Pool<'a>(&'a str);

impl<T: Fn() -> u8> Display for Pool<T> where T: Copy {
    fn fmt(&self, f: fn(u8)) -> impl Sized { '{' }
}
trait Grow {
    fn grow(&self);
}
mod tests {
    fn works() {}
}
macro_rules! twice { () => { fn no() {} } }
`, "type Pool 1-3; function Pool::fmt 6-6; type Grow 8-10; function Grow::grow 9-9; " +
		"function tests::works 12-12; macro twice 14-14"},

	"A.java": {`public class A<T> extends B {
  private Object o = make(A.class);
  @Test(timeout = 1)
  public List<T> run(int a) throws IOException {
    if (a > 0) { call(); }
    return new Runnable() { };
  }
  interface Sink { void put(T t); }
  record Point(int x) { }
}
`, "class A 1-10; function A.run 3-7; type A.Sink 8-8; function A.Sink.put 8-8; type A.Point 9-9"},

	"a.js": {`const a = call(1)
export default async function* load(a) {
  if (a) { return "}" }
}
const twice = x =>
  x * 2
class View extends Base {
  draw() { for (;;) {} }
  onKey = async (e) => {}
}
module.run = function () {}
`, "function load 2-4; function twice 5-6; class View 7-10; function View.draw 8-8; " +
		"function View.onKey 9-9; function run 11-11"},

	"a.ts": {`interface Props { on: (a: string) => void }
type Mode =
  | "a"
export const Card: FC<Props> = (p): Node => {
  const x = a ? f(b) : ` + "`${f({ c: 1 })}`" + `
}
function pick<T extends { a: 1 }>(a: T): { b: T } {
}
`, "type Props 1-1; type Mode 2-3; function Card 4-6; function pick 7-8"},
}

func TestDefinitionsAreFoundInEachLanguage(t *testing.T) {
	for file, sample := range samples {
		for _, ending := range []string{"\n", "\r\n"} {
			parsed := parse(t, file, strings.ReplaceAll(sample.text, "\n", ending))
			var got []string
			for _, d := range parsed.Definitions {
				got = append(got, fmt.Sprintf("%s %s %d-%d", d.Kind, d.FullName(), d.First, d.Last))
			}
			if all := strings.Join(got, "; "); all != sample.want || parsed.IsUnsure {
				t.Errorf("%s, unsure %v:\n got %s\nwant %s", file, parsed.IsUnsure, all, sample.want)
			}
		}
	}
}

func TestBracketsThatDoNotPairUpMakeItUnsure(t *testing.T) {
	if !parse(t, "a.c", "void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n}\n").IsUnsure {
		t.Error("it is sure")
	}
}

func TestReadingStopsAtTheDeadline(t *testing.T) {
	if _, err := Parse("a.py", "x = 1\n", time.Now().Add(-time.Second)); !errors.Is(err, ErrTooSlow) {
		t.Errorf("got %v", err)
	}
}

func TestALongLineIsNotRead(t *testing.T) {
	text := "function packed() {" + strings.Repeat("a;", longestLine) + "}\nfunction plain() {}\n"
	if found := parse(t, "a.js", text).Definitions; len(found) != 1 || found[0].Line != 2 {
		t.Errorf("got %+v", found)
	}
}

func changesOf(t *testing.T, file, before, after string) (changes []string) {
	hunks := diff.Compare(before, after)
	for _, c := range Changes(parse(t, file, before).Definitions, parse(t, file, after).Definitions, hunks) {
		changes = append(changes, fmt.Sprintf("%s %s%s", c.Status, c.FullName(), c.Signature))
	}
	return changes
}

func TestAChangeBelongsToTheInnermostDefinition(t *testing.T) {
	before := "class A:\n    def f(a):\n        one\n    def g(a):\n        one\n"
	after := "import x\nclass A:\n\n    def f(a):\n        one\n    def g(a):\n        two\n"
	if got := changesOf(t, "a.py", before, after); !slices.Equal(got, []string{"changed A.g(a)"}) {
		t.Errorf("got %q", got)
	}
}

func TestOverloadsAreToldApart(t *testing.T) {
	before := "void f(int a) {}\nvoid g(int a) {}\n"
	after := "void f(char a) {}\nvoid f(int a) {}\nvoid g(long a) {}\n"
	want := []string{"added f(char a)", "changed g(long a)"}
	if got := changesOf(t, "a.cc", before, after); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestOnlyAFunctionThatIsAsItWasHasMoved(t *testing.T) {
	f, g := "def f():\n    a\n", "def g():\n    b\n    c\n    d\n    e\n"
	swapped := strings.Replace(g, "d\n    e", "e\n    d", 1)
	if got := changesOf(t, "a.py", f+g, swapped+f); !slices.Equal(got, []string{"moved f()", "changed g()"}) {
		t.Errorf("got %q", got)
	}
}

func TestAFunctionHasMovedToAnotherFileOnlyIfItIsAsItWas(t *testing.T) {
	before, after := "def f():\n    a\ndef g():\n    b\n", "def f():\n    a\ndef g():\n    c\n"
	added := Changes(nil, parse(t, "a.py", after).Definitions, diff.Compare("", after))
	removed := Changes(parse(t, "b.py", before).Definitions, nil, diff.Compare(before, ""))
	var mover Mover
	for i := range added {
		mover.Add(Place{"a.py", &added[i]})
		mover.Add(Place{"b.py", &removed[i]})
	}
	if added[0].MovedFrom != "b.py" || removed[0].MovedTo != "a.py" || added[0].Status != Moved {
		t.Errorf("f is %+v and %+v", added[0], removed[0])
	}
	if added[1].Status != Added || removed[1].Status != Removed {
		t.Errorf("g is %s and %s", added[1].Status, removed[1].Status)
	}
}

func TestExactlyTheFunctionsThatWereEditedAreListed(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 15))
	forms := map[string]string{"a.py": "def f%d():\n    return v%d\n\n", "a.c": "int f%d() {\n  return v%d; }\n\n"}
	for range 100 {
		for file, form := range forms {
			var before, after string
			var want []string
			for n := range 12 {
				text := fmt.Sprintf(form, n, n)
				switch r.IntN(5) {
				case 0:
					after += text
					want = append(want, fmt.Sprintf("added f%d()", n))
				case 1:
					before += text
					want = append(want, fmt.Sprintf("removed f%d()", n))
				case 2:
					before += text
					after += fmt.Sprintf(form, n, n+100)
					want = append(want, fmt.Sprintf("changed f%d()", n))
				default:
					before += text
					after += text
				}
			}
			got := changesOf(t, file, before, after)
			got = slices.DeleteFunc(got, func(change string) bool { return strings.HasPrefix(change, "moved") })
			slices.Sort(got)
			slices.Sort(want)
			if !slices.Equal(got, want) {
				t.Fatalf("got %q, want %q, from\n%s\nto\n%s", got, want, before, after)
			}
		}
	}
}

func TestUsesAreWholeWordsOnBothSides(t *testing.T) {
	filler := strings.Repeat("pass\n", 9)
	before := "def run(): pass\n" + filler + "run(1)\nrerun()\n"
	after := "def run(): pass\n" + filler + "run(2)\nrerun()\n"
	uses := Uses("run", after, diff.Compare(before, after))
	MarkDefinitions(uses, "run", nil, parse(t, "a.py", after).Definitions)
	var got []string
	for _, use := range uses {
		got = append(got, fmt.Sprintf("%c%s %v %s", use.Op, use.Text, use.IsInHunk, use.Defines))
	}
	if want := []string{" def run(): pass false function", "-run(1) true ", "+run(2) true "}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTheNamesOfALineStartWithWhatIsCalled(t *testing.T) {
	for line, want := range map[string]string{
		`if x and clip(x, "text"):`: "clip x",
		`# see clip`:                "see clip",
	} {
		if got := strings.Join(Names("a.py", line, time.Now().Add(time.Minute)), " "); got != want {
			t.Errorf("%s has %q", line, got)
		}
	}
}

func TestAnyJumbleOfTokensGivesDefinitionsWithinTheText(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 15))
	for file, sample := range samples {
		pieces := strings.SplitAfter(strings.ReplaceAll(sample.text, "(", "( "), " ")
		for range 100 {
			var text strings.Builder
			for range r.IntN(40) {
				text.WriteString(pieces[r.IntN(len(pieces))])
			}
			checkBounds(t, file, text.String())
		}
	}
}

func checkBounds(t *testing.T, file, text string) {
	parsed, _ := Parse(file, text, time.Now().Add(time.Second))
	for _, d := range parsed.Definitions {
		isInOrder := 1 <= d.First && d.First <= d.Line && d.Line <= d.Last
		if !isInOrder || d.Last > strings.Count(text, "\n")+2 {
			t.Errorf("%+v is out of place in %s:\n%s", d, file, text)
		}
	}
	Changes(nil, parsed.Definitions, diff.Compare("", text))
}

func FuzzParse(f *testing.F) {
	for file, sample := range samples {
		f.Add(file, sample.text)
		f.Add(file, sample.text[:len(sample.text)/2])
	}
	f.Fuzz(checkBounds)
}

func BenchmarkParse(b *testing.B) {
	for _, file := range []string{"a.py", "a.cu"} {
		for _, copies := range []int{100, 1000} {
			text := strings.Repeat(samples[file].text, copies)
			b.Run(fmt.Sprint(file, "/", copies), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					parse(b, file, text)
				}
			})
		}
	}
}
