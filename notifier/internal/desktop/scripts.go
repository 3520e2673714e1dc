package desktop

import (
	"encoding/xml"
	"slices"

	"nightledger.example/ledger/internal/proc"
)

// Both scripts are constants. A note reaches them as data, and never as source.

func osascript(note Note, env []string) proc.Spec {
	return proc.Spec{Env: env, Argv: []string{
		"/usr/bin/osascript",
		"-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
		"--", note.Title, note.Body,
	}}
}

// toastScript uses PowerShell's application ID, since Windows drops a toast from an
// application that is not registered. It has no double quotes for a command line to mangle.
const toastScript = `$ErrorActionPreference = 'Stop'; try { ` +
	`$null = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
	`$null = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom.XmlDocument, ContentType = WindowsRuntime]; ` +
	`$content = New-Object Windows.Data.Xml.Dom.XmlDocument; $content.LoadXml($env:LEDGER_TOAST); ` +
	`$appID = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'; ` +
	`$shower = [Windows.UI.Notifications.ToastNotificationManager]::CreateToastNotifier($appID); ` +
	`$shower.Show([Windows.UI.Notifications.ToastNotification]::new($content)); ` +
	`if ($shower.Setting -like 'Disabled*') { throw 'notifications from Windows PowerShell are turned off' } ` +
	`} catch { [Console]::Error.WriteLine($_.Exception.Message); exit 1 }`

type toastContent struct {
	XMLName xml.Name `xml:"toast"`
	Binding struct {
		Template string   `xml:"template,attr"`
		Texts    []string `xml:"text"`
	} `xml:"visual>binding"`
}

func toast(powerShell string, note Note, env []string) proc.Spec {
	var content toastContent
	content.Binding.Template = "ToastGeneric"
	content.Binding.Texts = []string{note.Title, note.Body}
	encoded, _ := xml.Marshal(content) // It holds only strings.
	return proc.Spec{
		Argv: []string{powerShell, "-NoLogo", "-NoProfile", "-NonInteractive", "-Command", toastScript},
		Env:  append(slices.Clip(env), "LEDGER_TOAST="+string(encoded)),
	}
}
