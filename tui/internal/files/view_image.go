package files

import (
	"context"
	"fmt"
	"image"
	"strings"

	"revq/internal/rules/diff"
	"revq/internal/rules/pr"
	"revq/tui/internal/picture"
)

// unreadImage is an image whose sides have yet to be fetched.
type unreadImage struct {
	noLines
	source       *diff.File
	wantsPicture bool
}

func (*unreadImage) remarks([]*section) []remark { return []remark{{text: "Reading the image…"}} }

func (*unreadImage) fallback(err error) string { return "The image was not read: " + err.Error() + "." }

func (v *unreadImage) switched() view {
	return &unreadImage{source: v.source, wantsPicture: !v.wantsPicture}
}

func (v *unreadImage) load(ctx context.Context, read blobReader) (view, error) {
	labels, ids := sidesOf(v.source)
	contents, err := read.bytes(ctx, picture.LargestFile, ids...)
	if err != nil {
		return nil, err
	}
	finished := &imageView{source: v.source}
	var decoded []image.Image
	for i, content := range contents {
		side := describeImage(labels[i], content)
		if v.wantsPicture && side.isImage {
			if pixels, err := picture.Decode(content); err != nil {
				side.problem = err.Error()
			} else {
				side.thumbnail = picture.NewThumbnail(pixels)
				decoded = append(decoded, pixels)
			}
		}
		finished.sides = append(finished.sides, side)
	}
	if v.wantsPicture {
		finished.gallery = &gallery{sides: finished.sides}
	}
	if len(decoded) == 2 {
		finished.difference = describeDifference(decoded[0], decoded[1])
	}
	return finished, nil
}

// sidesOf lists the versions of a file that there are to look at.
func sidesOf(f *diff.File) (labels []string, ids []diff.OID) {
	switch {
	case !f.Old.Exists():
		return []string{"added"}, []diff.OID{f.New.ID}
	case !f.New.Exists():
		return []string{"deleted"}, []diff.OID{f.Old.ID}
	case f.Old.ID == f.New.ID:
		return []string{"unchanged"}, []diff.OID{f.New.ID}
	}
	return []string{"before", "after"}, []diff.OID{f.Old.ID, f.New.ID}
}

// imageSide is one version of an image.
type imageSide struct {
	label     string
	facts     string // its format, dimensions and size
	isImage   bool
	problem   string
	thumbnail *picture.Thumbnail
}

func describeImage(label, content string) imageSide {
	if size, isPointer := diff.PointerSize(content); isPointer {
		return imageSide{label: label, facts: diff.FormatSize(size) + " in Git LFS"}
	}
	side := imageSide{label: label, facts: diff.FormatSize(int64(len(content)))}
	header, err := picture.ReadHeader(content)
	if err != nil {
		side.problem = err.Error()
		return side
	}
	side.isImage = true
	side.facts = header.String() + ", " + side.facts
	return side
}

// describeDifference tells what a picture this small may not show.
func describeDifference(before, after image.Image) string {
	count, isSameSize := picture.CountDifferences(before, after)
	size := after.Bounds().Size()
	switch share := 100 * float64(count) / float64(size.X*size.Y); {
	case !isSameSize:
		return ""
	case count == 0:
		return "No pixel differs. Later frames and metadata are not compared."
	case share < 1:
		return "Under 1% differs: " + pr.Plural(count, "pixel") + "."
	default:
		return fmt.Sprintf("%d%% of the pixels differ.", int(share))
	}
}

// imageView says what an image is, and shows it once that is asked for.
type imageView struct {
	noLines
	source     *diff.File
	sides      []imageSide
	gallery    *gallery // nil unless the pictures are shown
	difference string
}

func (v *imageView) switched() view {
	if v.gallery != nil {
		return &imageView{source: v.source, sides: v.sides}
	}
	return &unreadImage{source: v.source, wantsPicture: true}
}

func (v *imageView) sections(bool) []*section {
	if v.gallery == nil {
		return nil
	}
	return []*section{{gallery: v.gallery}}
}

func (v *imageView) remarks([]*section) (remarks []remark) {
	var facts []string
	for _, side := range v.sides {
		facts = append(facts, side.facts)
		if side.problem != "" {
			remarks = append(remarks, remark{text: side.label + ": " + side.problem, isWarning: true})
		}
	}
	if v.gallery == nil { // or else they stand above the pictures
		return append([]remark{{text: strings.Join(facts, " → ")}}, remarks...)
	}
	if v.difference != "" {
		remarks = append(remarks, remark{text: v.difference})
	}
	return remarks
}

func (f *file) showsPicture() bool {
	shown, isImage := f.view().(*imageView)
	return isImage && shown.gallery != nil
}
