package text

import (
	"testing"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func TestOrdinaryFilesReadAlike(t *testing.T) {
	const want, crlf = "# 表示\n② ソート\n", "# 表示\r\n② ソート\r\n"
	sjis, _ := japanese.ShiftJIS.NewEncoder().String(crlf)
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for _, raw := range []string{want, "\ufeff" + crlf, sjis, little, big, little[2:], big[2:]} {
		if got := DecodeFile([]byte(raw)); got != want {
			t.Errorf("%q read as %q", raw, got)
		}
	}
	if got := Decode([]byte("認証に失敗しました")[:25]); got != "認証に失敗しまし\ufffd" {
		t.Errorf("cut UTF-8 read as %q", got)
	}
}

func TestBrokenAndBinaryTextReadsAsReleased(t *testing.T) {
	if got := DecodeFile([]byte("\ufeffa\xff\xffb")); got != "a\ufffdb" {
		t.Errorf("marked UTF-8 with bad bytes read as %q", got)
	}
	if got := Decode([]byte("a\x00b\x00")); got != "a\x00b\x00" {
		t.Errorf("a list with zero bytes read as %q", got)
	}
}

func TestShowing(t *testing.T) {
	for _, c := range [][2]string{
		{Plain("\x1b[31mred\x1b[0m\x1b]0;title\x07 \u202eok\x00\tx\n"), "red ok\tx\n"},
		{Line("a\r\n\n✅ b\u2028c"), "a / ✅ b / c"},
		{Head("一二三四五", 4), "一二三…"},
		{Tail("一二三四五", 4), "…三四五"},
		{LastLines("a\nb\n\n c \n\n", 2), "b\nc"},
		{Pad("夜間", 6) + "|", "夜間  |"},
		{Near("deadlin", []string{"todo", "deadline"}), "deadline"},
		{Near("zzz", []string{"todo", "deadline"}), ""},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
