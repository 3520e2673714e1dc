package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// keyScan is the result of one pass over the keys of ledger.toml. The pass takes linear time.
// The decoder takes quadratic time, so it only gets a file that the pass found within the limits.
type keyScan struct {
	// lines maps each key, such as "night.start" or "notify[1].url", to its line.
	lines   map[string]int
	unknown []unknownKeyAt
	// values counts the assignments.
	values int
	// overLimit names the limit at which the pass stopped, on line.
	overLimit error
	line      int

	source          string
	offset, entries int
}

type unknownKeyAt struct {
	key  []string
	line int
}

// scanKeys reads up to the first syntax error, which the decoder reports.
func scanKeys(source string) *keyScan {
	s := &keyScan{lines: map[string]int{}, line: 1, source: source}
	var parser unstable.Parser
	parser.Reset([]byte(source))
	var table []string
	prefix, counts := "", map[string]int{}
	for s.overLimit == nil && parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			key := s.readKey(table, node)
			s.lines[prefix+strings.ToLower(strings.Join(key[len(table):], "."))] = s.line
			s.values++
			s.readValue(key, node.Value())
			continue
		}
		table = s.readKey(nil, node)
		name := strings.ToLower(strings.Join(table, "."))
		if node.Kind == unstable.ArrayTable {
			counts[name]++
			name += "[" + strconv.Itoa(counts[name]) + "]"
		}
		s.lines[name] = s.line
		prefix = name + "."
	}
	return s
}

// readKey returns the full key of a node inside parent. It notes a key that is unknown,
// unless its parent is unknown too.
func (s *keyScan) readKey(parent []string, node *unstable.Node) []string {
	key := slices.Clone(parent)
	for it := node.Key(); it.Next(); {
		offset := int(it.Node().Raw.Offset)
		s.line += strings.Count(s.source[s.offset:offset], "\n")
		s.offset = offset
		key = append(key, string(it.Node().Data))
	}
	s.countEntry()
	if len(strings.Join(key, ".")) > maxKeyBytes {
		s.overLimit = errKeyTooLong
	}
	if _, choices, known := lookup(key); choices != nil && known >= len(parent) {
		s.unknown = append(s.unknown, unknownKeyAt{key, s.line})
	}
	return key
}

// readValue descends into lists and inline tables.
func (s *keyScan) readValue(key []string, node *unstable.Node) {
	for it := node.Children(); s.overLimit == nil && it.Next(); {
		if child := it.Node(); child.Kind == unstable.KeyValue {
			s.readValue(s.readKey(key, child), child.Value())
		} else {
			s.countEntry()
			s.readValue(key, child)
		}
	}
}

func (s *keyScan) countEntry() {
	s.entries++
	if s.entries > maxEntries {
		s.overLimit = errTooManyEntries
	}
}
