package store

import (
	"context"
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/events/store/internal/stream"
)

var everyBit = flag.Bool("every-bit", false, "flip each bit of a record's frame, in place of each byte")

// recordAt returns where the nth record of a block begins, and where it says how long its headers are.
func recordAt(block []byte, n int) (start, headersLength int) {
	for range n {
		start += int(binary.LittleEndian.Uint32(block[start:]) &^ (1 << 31))
	}
	return start, start + 22 + int(binary.LittleEndian.Uint16(block[start+20:]))
}

func (h *home) copy(t *testing.T) *home {
	twin := &home{T: t, dir: t.TempDir(), want: slices.Clone(h.want)}
	twin.must(os.CopyFS(twin.dir, os.DirFS(h.dir)))
	return twin
}

func TestDamageToTheFrameOfARecordCostsNothing(t *testing.T) {
	whole := newHome(t)
	whole.say(3)
	block, err := os.ReadFile(whole.storeFile("1.blk"))
	whole.must(err)
	records, masks := []int{1}, []byte{0xFF}
	if *everyBit {
		records = []int{0, 1, 2}
		masks = []byte{1, 2, 4, 8, 16, 32, 64, 128, 0xFF}
	}
	for _, n := range records {
		start, headersLength := recordAt(block, n)
		for at := start; at < headersLength+4; at++ {
			if at > start+22 && at < headersLength {
				continue // The rest of the subject.
			}
			for _, mask := range masks {
				t.Run(fmt.Sprintf("record %d byte %d mask %x", n, at-start, mask), func(t *testing.T) {
					t.Parallel()
					h := whole.copy(t)
					h.edit(h.storeFile("1.blk"), func(d []byte) []byte { d[at] ^= mask; return d })
					h.reads("before the audit", 0)
					if report := h.audit(); len(report.Lost) > 0 || report.Events != len(h.want) {
						t.Errorf("the audit says %+v", report)
					}
					h.remove("journal")
					h.reads("from the healed store alone", 0)
				})
			}
		}
	}
}

func large(t *testing.T, night string) record {
	return encoded(t, said(night, strings.Repeat("x", 56<<10)))
}

func encoded(t *testing.T, e events.Event) record {
	payload, err := events.Encode(e)
	if err != nil {
		t.Fatal(err)
	}
	return newRecord(payload, 0)
}

// garble moves the place where the payload of a block's nth record is said to begin.
func garble(n, by int) func([]byte) []byte {
	return func(block []byte) []byte {
		_, at := recordAt(block, n)
		binary.LittleEndian.PutUint32(block[at:], uint32(int(binary.LittleEndian.Uint32(block[at:]))+by))
		return block
	}
}

func TestAGarbledMessageKeepsItsPlace(t *testing.T) {
	h := newHome(t)
	h.say(3)
	h.edit(h.storeFile("1.blk"), garble(2, 8))
	h.use(func(l *Log) {
		h.must(l.withLongWait(t.Context(), func(ctx context.Context, c *stream.Conn) error {
			page, _, err := c.Page(ctx, filterOf(key), 1)
			if len(page) != 2 || page[1].Seq != 3 {
				t.Errorf("the next page would not begin after this one: %+v", page)
			}
			return err
		}))
	})
}

func TestAGarbledEventThatTheJournalLacksIsReported(t *testing.T) {
	for n := range 3 {
		h := newHome(t)
		h.say(3)
		h.remove("journal")
		h.edit(h.storeFile("1.blk"), garble(n, 8))
		h.want = slices.Delete(h.want, n, n+1)
		if n < 2 { // As with a wrong checksum, only an audit is sure to find the last.
			h.reads("before the audit", 1)
		}
		if lost := h.audit().Lost; len(lost) != 1 {
			t.Errorf("of record %d the audit says %+v", n, lost)
		}
		h.remove("log")
		h.reads("from the journal alone", 1)
	}
}
