package metrics

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// exposition writes gauges in Prometheus's text format.
type exposition struct {
	host string
	text []byte
}

type label struct{ name, value string }

// sample is one series of a gauge. Every series has the host's label besides its own.
type sample struct {
	value  float64
	labels []label
}

func number[N int | int64 | float64](value N, labels ...label) sample {
	return sample{float64(value), labels}
}

func boolean(set bool, labels ...label) sample {
	if set {
		return number(1, labels...)
	}
	return number(0, labels...)
}

// timestamp is 0 for a zero time, so that an alert on its age also fires for "never".
func timestamp(t time.Time, labels ...label) sample {
	if t.IsZero() {
		return number(0, labels...)
	}
	return number(t.Unix(), labels...)
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// gauge writes nothing for a gauge without samples.
func (x *exposition) gauge(name, help string, samples ...sample) {
	if len(samples) > 0 {
		x.text = fmt.Appendf(x.text, "# HELP ledger_%[1]s %[2]s\n# TYPE ledger_%[1]s gauge\n", name, help)
	}
	for _, s := range samples {
		var pairs []string
		for _, l := range append([]label{{"host", x.host}}, s.labels...) {
			pairs = append(pairs, l.name+`="`+escapes.Replace(strings.ToValidUTF8(l.value, "\ufffd"))+`"`)
		}
		x.text = fmt.Appendf(x.text, "ledger_%s{%s} %s\n", name, strings.Join(pairs, ","), strconv.FormatFloat(s.value, 'f', -1, 64))
	}
}
