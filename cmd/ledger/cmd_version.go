package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"nightledger.example/ledger/events"
)

// deploy/packaging/build sets these with the linker's -X.
var stampedVersion, stampedCommit string

// build identifies this binary.
type build struct {
	Version     string `json:"version"`
	Commit      string `json:"commit"`
	Go          string `json:"go"`
	OS          string `json:"os"`
	Arch        string `json:"arch"`
	EventFormat int    `json:"event_format"`
}

func thisBuild() build {
	info, _ := debug.ReadBuildInfo()
	return buildOf(info)
}

// buildOf prefers a release's stamp to what the go command recorded, if it recorded anything.
func buildOf(info *debug.BuildInfo) build {
	b := build{stampedVersion, stampedCommit, runtime.Version(), runtime.GOOS, runtime.GOARCH, events.Version}
	if info != nil {
		b.Version = cmp.Or(b.Version, strings.Trim(info.Main.Version, "()"))
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				b.Commit = cmp.Or(b.Commit, setting.Value)
			}
		}
	}
	b.Version = cmp.Or(b.Version, "devel")
	return b
}

func (c *cli) versionCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:              "version",
		Args:             cobra.NoArgs,
		PersistentPreRun: c.withoutHome,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				return c.printJSON(thisBuild())
			}
			c.out.Print(cmd.Root().Name() + " version " + thisBuild().String())
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "")
	return cmd
}

func (b build) String() string {
	commit := ""
	if short := fmt.Sprintf("%.12s", b.Commit); !strings.Contains(b.Version, short) {
		commit = "commit " + short + ", "
	}
	return fmt.Sprintf("%s (%s%s, %s/%s)", b.Version, commit, b.Go, b.OS, b.Arch)
}

// withoutHome replaces the root's PersistentPreRunE, for a command that needs no home.
func (c *cli) withoutHome(*cobra.Command, []string) { c.parsed = true }
