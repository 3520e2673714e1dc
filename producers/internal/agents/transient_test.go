package agents

import "testing"

func TestWhatPassesForAJob(t *testing.T) {
	for stderr, want := range map[string]bool{
		"curl: (22) The requested URL returned error: 429":                                true,
		"curl: (6) Could not resolve host: example.com":                                   true,
		"requests.exceptions.HTTPError: 502 Server Error: Bad Gateway for url":            true,
		"urllib.error.URLError: <urlopen error [WinError 10061] 対象のコンピューターによって拒否されました>":   true,
		"dial tcp 10.0.0.1:443: i/o timeout":                                              true,
		"Error: connect ECONNRESET\n  at a (x.js:1:1)\n  at b\n  at c\n  at d\n  at e\n}": true,
		"HTTP 503, trying again\nfatal: bad password":                                     false,
		"KeyError: user 503":                  false,
		"processed 429 rows\nwrote 500 lines": false,
		"HTTP Error 404: Not Found":           false,
		"warning: HTTP 503, trying again\n  raise ConnectionError\nValueError: bad date": false,
	} {
		if IsTransient("started", stderr) != want || IsTransient(stderr, "DeprecationWarning") != want {
			t.Errorf("%q: want %v", stderr, want)
		}
	}
}
