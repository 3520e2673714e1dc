//go:build outside && linux

package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"nightledger.example/ledger/internal/app"
)

const messagePage = `<!doctype html><html lang="%s"><meta charset="utf-8"><style>
body { margin: 0; font: 14px/1.5 Inter, "Noto Color Emoji", IPAexGothic, sans-serif; font-feature-settings: "calt" 0; color: #1d2025; background: #fafaf8 }
main { padding: 14px } div { padding: 12px 16px; border: 1px solid #ddd; border-radius: 10px; background: #fff }
p { margin: 3px 0; padding-left: 1.2em; text-indent: -1.2em } p:first-child { font-weight: 700 }
</style><main><div><p>%s</div></main>`

// The manual's pictures come from a kept demo. With -update, this writes them.
func TestOutsidePicturesOfTheDemo(t *testing.T) {
	b := browser(t)
	for lang, suffix := range map[string]string{"en": ".png", "ja": ".ja.png"} {
		s, scratch := newSite(t, t.TempDir()), t.TempDir()
		s.env = append(s.env, "LEDGER_NOW=", "LEDGER_LANG="+lang, "TMPDIR="+scratch)
		s.ledger("demo", "--keep")
		kept, _ := filepath.Glob(filepath.Join(scratch, "*"))
		s.env = append(s.env, "LEDGER_HOME="+kept[0])
		var waiting app.ReviewList
		s.must(json.Unmarshal([]byte(s.ledger("review", "--json")), &waiting))
		if len(waiting.Items) != 3 {
			t.Fatalf("waiting: %+v", waiting)
		}
		// take photographs an element that has some text, and names the shop without the scratch folder.
		take := func(selector, text string) image.Image {
			b.see(`(document.querySelectorAll(".fold").forEach((fold) => { fold.open = true }), true)`)
			// The page draws a diff only once it is in view, which may be after the photograph.
			b.see(`(document.querySelectorAll(".lines").forEach((lines) => { lines.style.contentVisibility = "visible" }), true)`)
			b.see(fmt.Sprintf(`document.querySelector(%q).innerText.includes(%q)`, selector, text))
			b.see(fmt.Sprintf(`(document.querySelectorAll("p, code").forEach((e) => { if (!e.children.length) e.textContent = e.textContent.replace(%q, "") }), true)`, kept[0]+"/"))
			b.see(fmt.Sprintf(`!document.querySelector(%q).innerText.includes(%q)`, selector, scratch))
			encoded, err := chromedp.Run(b.ctx, chromedp.Screenshot(chromedp.CSS(selector)))
			s.must(err)
			picture, err := png.Decode(bytes.NewReader(encoded))
			s.must(err)
			return picture
		}

		message, _, _ := strings.Cut(s.ledger("replay", waiting.Items[0].Night), "\n\n")
		s.write("message.html", fmt.Sprintf(messagePage, lang, strings.ReplaceAll(html.EscapeString(message), "\n", "<p>")))
		b.do(chromedp.EmulateViewport(860, 1200, chromedp.EmulateScale(1.5)), chromedp.Navigate("file://"+filepath.Join(s.home, "message.html")))
		savePicture(s, "message"+suffix, take("main", "🚩 tests-weakened"))

		// Two cards, as a phone shows them.
		address := s.serve("--decide")
		b.do(chromedp.EmulateViewport(450, 4000, chromedp.EmulateScale(1.5)), chromedp.Navigate(address))
		address, _, _ = strings.Cut(address, "?")
		b.do(chromedp.Navigate(address + "review?lang=" + lang))
		savePicture(s, "review"+suffix, take("#work-"+waiting.Items[0].Attempt, ">= 5000"), take("#work-"+waiting.Items[2].Attempt, "pytest.mark.skip"))
	}
}

// savePicture, with -update, writes some pictures side by side, in their 256 commonest colours.
func savePicture(s *site, name string, parts ...image.Image) {
	if !*update {
		return
	}
	const gap = 18
	var size image.Point
	for _, part := range parts {
		size = image.Pt(size.X+part.Bounds().Dx()+gap, max(size.Y, part.Bounds().Dy()))
	}
	whole := image.NewRGBA(image.Rect(0, 0, size.X-gap, size.Y))
	left := 0
	for _, part := range parts {
		draw.Draw(whole, part.Bounds().Add(image.Pt(left, 0)), part, image.Point{}, draw.Src)
		left += part.Bounds().Dx() + gap
	}
	// Near colours count as one, so that the greys of letters' edges leave room for the rare colours.
	counts, examples := map[color.RGBA]int{}, map[color.RGBA]map[color.RGBA]int{}
	for pixel := range slices.Chunk(whole.Pix, 4) {
		near := color.RGBA{pixel[0] >> 3, pixel[1] >> 3, pixel[2] >> 3, pixel[3]}
		if counts[near] == 0 {
			examples[near] = map[color.RGBA]int{}
		}
		counts[near]++
		examples[near][color.RGBA{pixel[0], pixel[1], pixel[2], pixel[3]}]++
	}
	commonest := func(of map[color.RGBA]int) []color.RGBA {
		return slices.SortedFunc(maps.Keys(of), func(a, b color.RGBA) int { return cmp.Compare(of[b], of[a]) })
	}
	var palette color.Palette
	for _, near := range commonest(counts)[:min(256, len(counts))] {
		palette = append(palette, commonest(examples[near])[0])
	}
	small := image.NewPaletted(whole.Rect, palette)
	draw.Draw(small, small.Rect, whole, image.Point{}, draw.Src)
	var encoded bytes.Buffer
	s.must((&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&encoded, small))
	s.must(os.WriteFile(filepath.Join(repository, "docs", name), encoded.Bytes(), 0o644))
}
