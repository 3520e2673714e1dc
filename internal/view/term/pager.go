package term

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
)

// Page shows what write writes in the user's pager. Git starts that, so it is the one that
// `git diff` uses, with the same shell and defaults on every system.
func (o *Out) Page(write func(io.Writer) error) error {
	pager := exec.Command("git", "-c", "alias.nightledger-page=!cat", "--paginate", "nightledger-page")
	pager.Stdout, pager.Stderr = o.to, os.Stderr
	input, err := pager.StdinPipe()
	if err == nil {
		err = pager.Start()
	}
	if err != nil {
		return write(o)
	}
	// Ctrl-C belongs to the pager meanwhile.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	err = write(input)
	_ = input.Close()
	_ = pager.Wait() // To quit the pager early is no error.
	return err
}
