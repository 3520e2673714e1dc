package power

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

// MacOnBattery reports whether pmset says that this Mac is off mains power. On battery,
// caffeinate cannot keep a Mac awake that woke with its screen off (a dark wake).
func MacOnBattery(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	output, err := exec.CommandContext(ctx, "pmset", "-g", "batt").Output()
	return err == nil && drawsFromBattery(string(output))
}

// drawsFromBattery reads the source from the first line: "Now drawing from 'AC Power'".
func drawsFromBattery(output string) bool {
	first, _, _ := strings.Cut(output, "\n")
	return strings.Contains(first, "'Battery Power'") || strings.Contains(first, "'UPS Power'")
}
