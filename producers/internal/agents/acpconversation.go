package agents

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"github.com/coder/acp-go-sdk"
)

// The messages have small structs of their own. The SDK's would link the decoders of the whole
// protocol, and refuse a message for a field that ledger never reads.

// acpParams has the parameters of every method that ledger calls.
type acpParams struct {
	ProtocolVersion    int           `json:"protocolVersion,omitempty"`
	ClientCapabilities *struct{}     `json:"clientCapabilities,omitempty"`
	SessionID          string        `json:"sessionId,omitempty"`
	Cwd                string        `json:"cwd,omitempty"`
	MCPServers         []struct{}    `json:"mcpServers,omitzero"`
	ModeID             string        `json:"modeId,omitempty"`
	ModelID            string        `json:"modelId,omitempty"`
	ConfigID           string        `json:"configId,omitempty"`
	Value              string        `json:"value,omitempty"`
	Prompt             []acpTextPart `json:"prompt,omitempty"`
}

type acpTextPart struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// acpAgent is the answer to initialize.
type acpAgent struct {
	ProtocolVersion   json.RawMessage
	AgentInfo         struct{ Name string }
	AgentCapabilities struct {
		LoadSession         bool
		SessionCapabilities struct{ Resume *struct{} }
	}
}

// acpSession is the answer to a request for a session.
type acpSession struct {
	SessionID     string
	Modes         struct{ AvailableModes []struct{ ID string } }
	ConfigOptions []struct{ ID, Category string }
}

// acpOutcome is what the conversation brought.
type acpOutcome struct {
	agent   acpAgent
	session acpSession
	// resumed is true if the session is that of the request.
	resumed bool
	// answer is that to the prompt.
	answer struct {
		StopReason acp.StopReason
		Usage      acpTokens
	}
	// method is the last that was called, and err why the conversation ended there.
	method string
	err    error
}

var (
	errNoAnswer     = errors.New("no answer")
	errOtherVersion = errors.New("another version")
	errNoSessionID  = errors.New("no session ID")
)

// acpSetModel chooses the model of an agent that has no config option for it, such as Gemini CLI.
const acpSetModel = "session/set_model"

// maxSessionID bounds what is recorded in an event.
const maxSessionID = 1024

// converse opens a session, and gives the agent the prompt.
func (c *acpRun) converse(ctx context.Context) {
	o := &c.outcome
	// Offered no capability, the agent reads, writes and runs commands by itself.
	o.err = c.call(ctx, acp.AgentMethodInitialize, acpParams{ProtocolVersion: acp.ProtocolVersionNumber, ClientCapabilities: &struct{}{}}, &o.agent)
	if o.err == nil && string(o.agent.ProtocolVersion) != "1" {
		o.err = errOtherVersion
	}
	if o.err == nil {
		o.err = c.openSession(ctx)
	}
	if o.err == nil {
		o.err = c.configureSession(ctx)
	}
	if o.err == nil {
		prompt := acpParams{SessionID: o.session.SessionID, Prompt: []acpTextPart{{"text", c.request.Prompt}}}
		o.err = c.call(ctx, acp.AgentMethodSessionPrompt, prompt, &o.answer)
	}
}

// openSession goes on in the request's session if the agent can, and else starts a new one.
func (c *acpRun) openSession(ctx context.Context) error {
	o := &c.outcome
	dir, err := filepath.Abs(c.request.Dir)
	if err != nil {
		return err
	}
	params := acpParams{Cwd: c.paths.ToAgent(dir), MCPServers: []struct{}{}}
	if method := o.agent.resumeMethod(); method != "" && c.request.Session != nil {
		earlier := params
		earlier.SessionID = c.request.Session.ID
		err := c.call(ctx, method, earlier, &o.session)
		if err == nil {
			o.session.SessionID = earlier.SessionID
			o.resumed = true
		}
		if err == nil || errors.Is(err, errNoAnswer) {
			return err
		}
	}
	err = c.call(ctx, acp.AgentMethodSessionNew, params, &o.session)
	if id := o.session.SessionID; id == "" || len(id) > maxSessionID {
		o.session.SessionID = ""
		return cmp.Or(err, errNoSessionID)
	}
	return err
}

// resumeMethod prefers the method that replays no history. It returns "" if the agent has neither.
func (a acpAgent) resumeMethod() string {
	switch {
	case a.AgentCapabilities.SessionCapabilities.Resume != nil:
		return acp.AgentMethodSessionResume
	case a.AgentCapabilities.LoadSession:
		return acp.AgentMethodSessionLoad
	}
	return ""
}

// configureSession sets the model, and then the mode, since a model may lack some modes.
func (c *acpRun) configureSession(ctx context.Context) (err error) {
	session := c.outcome.session
	option := slices.IndexFunc(session.ConfigOptions, func(o struct{ ID, Category string }) bool { return o.Category == "model" })
	switch {
	case c.agent.Model == "":
	case option >= 0:
		err = c.call(ctx, acp.AgentMethodSessionSetConfigOption, acpParams{SessionID: session.SessionID, ConfigID: session.ConfigOptions[option].ID, Value: c.agent.Model}, &struct{}{})
	default:
		err = c.call(ctx, acpSetModel, acpParams{SessionID: session.SessionID, ModelID: c.agent.Model}, &struct{}{})
	}
	if err != nil || c.agent.Mode == "" {
		return err
	}
	return c.call(ctx, acp.AgentMethodSessionSetMode, acpParams{SessionID: session.SessionID, ModeID: c.agent.Mode}, &struct{}{})
}

// call sends a request. Its error is the agent's own *acp.RequestError, or errNoAnswer.
func (c *acpRun) call(ctx context.Context, method string, params acpParams, answer any) error {
	c.outcome.method = method
	allowed := c.turn.ask(method, params.SessionID)
	if !allowed {
		return errNoAnswer
	}
	raw, err := acp.SendRequest[json.RawMessage](c.conn, ctx, method, params)
	// The SDK reports a broken connection in the form of an agent's error.
	if err != nil && !c.turn.snapshot().answered {
		return errNoAnswer
	}
	decode(raw, answer)
	return err
}
