package app

import (
	"io"
	"os"

	"nightledger.example/ledger/internal/demo/shop"
)

// StandInCommand is the hidden command that acts as the agent of a demo and a rehearsal.
const StandInCommand = "internal-stand-in"

// StandIn reads a prompt, and claims success. With inShop, it does the demo's tasks by their script.
func StandIn(in io.Reader, out io.Writer, inShop bool) error {
	prompt, err := io.ReadAll(in)
	// A demo also uses it as a channel, which writes no result.
	path := os.Getenv("LEDGER_RESULT")
	if err != nil || path == "" {
		return err
	}
	if !inShop {
		prompt = nil
	}
	result, err := shop.Work(string(prompt), ".", out)
	if err != nil {
		return err
	}
	return os.WriteFile(path, result, 0o600)
}

// TestShop runs the tests of the demo's project, which is the current folder.
func TestShop(files []string, out io.Writer) error { return shop.Test(os.DirFS("."), files, out) }
