package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// acpPeer is a stand-in ACP agent. Its arguments say how it behaves before its prompt, and the
// prompt's lines "do VERB ARGUMENT" what it does then. It appends what it reads to acp.input in the home.
type acpPeer struct {
	input *bufio.Scanner
	calls int
}

type acpCall struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Prompt []struct{ Text string }
	}
	Result struct{ Outcome struct{ OptionID string } }
}

func acpHome(name string) string { return filepath.Join(os.Getenv("LEDGER_HOME"), name) }

func jsonString(s string) string {
	raw, _ := json.Marshal(s)
	return string(raw)
}

func acpAgent() {
	is := func(quirk string) bool { return slices.Contains(os.Args[1:], quirk) }
	// It and its child hold a shared lock for as long as they live.
	alive := flock.New(acpHome("acp.alive"))
	_ = alive.RLock()
	defer alive.Close()
	if is("child") {
		fmt.Println("ready")
		time.Sleep(2 * time.Minute)
	}
	child := exec.Command(os.Args[0], "child")
	ready, _ := child.StdoutPipe()
	_ = child.Start()
	_, _ = ready.Read(make([]byte, 1))

	p := &acpPeer{input: bufio.NewScanner(os.Stdin)}
	p.input.Buffer(nil, 16<<20)
	switch {
	case is("banner"):
		fmt.Println("Welcome to the agent!")
	case is("wants-login"):
		fmt.Print("Not logged in. Password: ")
	case is("login-url"):
		fmt.Print("Welcome!\nPlease visit the following URL to authorize the application:\n")
	case is("login-on-stderr"):
		fmt.Fprintln(os.Stderr, "Please sign in first")
		os.Exit(1)
	case is("bad-flag"):
		fmt.Fprintln(os.Stderr, "unknown option --acp")
		os.Exit(2)
	}
	for call, open := p.read(); open; call, open = p.read() {
		switch {
		case call.ID == nil, is("mute"), is("wants-login"):
		case is("wrong-id"):
			p.answer(acpCall{ID: []byte("999")}, `"result":{"protocolVersion":1}`)
		case is("cannot-parse"):
			p.answer(acpCall{ID: []byte("null")}, `"error":{"code":-32700,"message":"Parse error"}`)
		case is("not-acp"):
			p.answer(call, `"error":{"code":-32601,"message":"Method not found"}`)
		case call.Method == "initialize" && is("version-2"):
			p.answer(call, `"result":{"protocolVersion":2}`)
		case call.Method == "initialize" && is("resumes"):
			p.answer(call, `"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true,"sessionCapabilities":{"resume":{}}}}`)
		case call.Method == "initialize":
			p.answer(call, fmt.Sprintf(`"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":%t}}`, is("loads")))
		case is("logged-out"):
			p.answer(call, `"error":{"code":-32000,"message":"Authentication required"}`)
		case call.Method == "session/new" && is("no-id"):
			p.answer(call, `"result":{}`)
		case call.Method == "session/new":
			p.answer(call, `"result":{"sessionId":"chat/1","modes":{"availableModes":[{"id":"ask"},{"id":"code"}]},"configOptions":[{"id":"llm","category":"model"}]}`)
		case call.Method == "session/load" && is("dies-loading"):
			os.Exit(1)
		case call.Method == "session/load" && is("forgets"), call.Method == "session/set_mode" && is("one-mode"):
			p.answer(call, `"error":{"code":-32602,"message":"Invalid params"}`)
		case call.Method == "session/load":
			// More than the SDK's queue holds.
			for range 3000 {
				p.say("replayed ")
			}
			p.update(`"sessionUpdate":"tool_call","toolCallId":"old","title":"replayed call","status":"pending"`)
			p.answer(call, `"result":null`)
		case call.Method == "session/prompt":
			p.answer(call, p.work(call.Params.Prompt[0].Text))
		default:
			p.answer(call, `"result":{}`)
		}
	}
	if is("lingers") {
		fmt.Println("Goodbye!")
		time.Sleep(2 * time.Minute)
	}
}

func (p *acpPeer) read() (call acpCall, open bool) {
	open = p.input.Scan()
	kept, _ := os.OpenFile(acpHome("acp.input"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	defer kept.Close()
	_, _ = fmt.Fprintln(kept, p.input.Text())
	_ = json.Unmarshal(p.input.Bytes(), &call)
	return call, open
}

func (p *acpPeer) answer(call acpCall, body string) {
	fmt.Printf(`{"jsonrpc":"2.0","id":%s,%s}`+"\n", call.ID, body)
}

func (p *acpPeer) update(fields string) {
	fmt.Printf(`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"chat/1","update":{%s}}}`+"\n", fields)
}

func (p *acpPeer) say(words string) {
	p.update(`"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":` + jsonString(words) + "}")
}

// request asks the client, and returns the option that it chose.
func (p *acpPeer) request(method, params string) string {
	p.calls++
	fmt.Printf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", p.calls, method, params)
	answer, _ := p.read()
	return answer.Result.Outcome.OptionID
}

// tool announces a call, asks for it by its ID alone, and makes it if it may.
func (p *acpPeer) tool(fields string, call func()) {
	id := fmt.Sprintf(`"toolCallId":"call-%d"`, p.calls)
	p.update(`"sessionUpdate":"tool_call","status":"pending",` + id + "," + fields)
	status := "failed"
	chosen := p.request("session/request_permission", `{"sessionId":"chat/1","toolCall":{`+id+`},"options":[{"optionId":"a","kind":"allow_always"},`+
		`{"optionId":"b","kind":"reject_always"},{"optionId":"c","kind":"allow_once"},{"optionId":"d","kind":"reject_once"}]}`)
	if chosen == "c" {
		call()
		status = "completed"
	}
	p.update(`"sessionUpdate":"tool_call_update",` + id + `,"status":"` + status + `"`)
}

func (p *acpPeer) write(path, content string) {
	p.tool(`"kind":"edit","title":`+jsonString("Write "+filepath.Base(path))+`,"locations":[{"path":`+jsonString(path)+`}]`, func() { _ = os.WriteFile(path, []byte(content), 0o600) })
}

// work obeys a prompt, and returns the answer to it. "round N do …" is for one round only.
func (p *acpPeer) work(prompt string) string {
	_, round, _ := strings.Cut(prompt, "# Fix round ")
	stop, usage := "end_turn", "null"
	for line := range strings.Lines(prompt) {
		order, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(line), "round "+(round + "0")[:1]+" "), "do ")
		verb, arg, _ := strings.Cut(order, " ")
		// A reviewer is shown the worker's task, and only approves.
		if strings.HasPrefix(prompt, "You are reviewing") {
			p.write(os.Getenv("LEDGER_RESULT"), `{"completed": true}`)
			break
		}
		if !ok {
			continue
		}
		switch verb {
		case "write":
			p.write(arg, "written\n")
		case "result":
			p.write(os.Getenv("LEDGER_RESULT"), cmp.Or(arg, `{"completed": true, "summary": "as asked"}`))
		case "run":
			p.tool(`"kind":"execute","title":"Terminal","rawInput":{"command":`+jsonString(arg)+`}`, func() { p.say("ran " + arg + ". ") })
		case "read-through-client":
			p.request("fs/read_text_file", `{"sessionId":"chat/1","path":`+jsonString(arg)+`}`)
		case "spell":
			for _, letter := range os.ExpandEnv(arg) {
				p.say(string(letter))
				p.update(`"sessionUpdate":"usage_update","used":1,"size":9`)
			}
		case "say":
			p.say(arg)
		case "update":
			p.update(arg)
		case "ask":
			p.request("session/request_permission", `{"toolCall":{"toolCallId":"x",`+arg+`},"options":[{"optionId":"c","kind":"allow_once"}]}`)
		case "cost":
			p.update(`"sessionUpdate":"usage_update","used":1,"size":9,"cost":{"currency":"USD","amount":` + arg + `}`)
		case "usage":
			usage = arg
		case "stop":
			stop = arg
		case "error":
			return `"error":` + arg
		case "print":
			fmt.Println(arg)
		case "flood":
			p.say(strings.Repeat("x", 11<<20))
		case "die":
			fmt.Print(`{"jsonrpc":"2.0","meth`)
			fmt.Fprintln(os.Stderr, arg)
			os.Exit(3)
		case "await-cancel":
			_ = os.WriteFile(acpHome("acp.waiting"), nil, 0o600)
			p.read()
			p.write("after-cancel.txt", "")
			stop = "cancelled"
		case "hang":
			time.Sleep(2 * time.Minute)
		}
	}
	return `"result":{"stopReason":"` + stop + `","usage":` + usage + `}`
}
