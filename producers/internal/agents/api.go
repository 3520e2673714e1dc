package agents

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"nightledger.example/ledger/events"
	"nightledger.example/ledger/internal/config"
	"nightledger.example/ledger/internal/redact"
	"nightledger.example/ledger/internal/text"
)

// maxResponseSize bounds a response.
const maxResponseSize = 8 << 20

// A redirect would take the prompt, and perhaps the key, to somewhere that nobody chose.
var client = &http.Client{Transport: config.Transport(), CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type chatRequest struct {
	Model    string        `json:"model,omitempty"`
	Messages []chatMessage `json:"messages"`
}

type chatResponse struct {
	Choices []struct {
		Message struct {
			Content json.RawMessage `json:"content"`
		} `json:"message"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		Input  int64 `json:"prompt_tokens"`
		Output int64 `json:"completion_tokens"`
		Total  int64 `json:"total_tokens"`
	} `json:"usage"`
	Error *struct {
		Message string `json:"message"`
		// Code is a number or a string. An error's other fields may hold the model's own text.
		Code    json.RawMessage `json:"code"`
		Type    string          `json:"type"`
		Status  string          `json:"status"`
		Details json.RawMessage `json:"details"`
	} `json:"error"`
}

// Answer is what an API model said.
type Answer struct {
	// Text is empty for no answer, and Stopped then says why, if that is known.
	Text, Stopped             string
	InputTokens, OutputTokens int64
	// Failure is set if the request failed.
	Failure *Failure
}

// Ask sends a prompt to an OpenAI-compatible API. Only ctx bounds it: a server under
// load may send blank lines for ever.
func Ask(ctx context.Context, agent config.Agent, prompt string, masker *redact.Masker, now time.Time) Answer {
	response, err := post(ctx, agent, prompt)
	var body []byte
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseSize))
	}
	if err != nil {
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		return Answer{Failure: &Failure{Reason: events.ReasonTransient, Text: fmt.Sprintf("%v; check the network, and agents.%s.base_url", err, agent.Name)}}
	}
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	// Gemini wraps some errors in a list.
	var reply chatResponse
	var list []chatResponse
	decode(body, &list)
	if len(list) > 0 {
		reply = list[0]
	} else {
		decode(body, &reply)
	}
	if response.StatusCode/100 != 2 || reply.Choices == nil && (reply.Error != nil || !json.Valid(body) && len(bytes.TrimSpace(body)) > 0) {
		return Answer{Failure: new(apiFailure(agent, response, body, reply, masker, now))}
	}
	answer := Answer{InputTokens: reply.Usage.Input, OutputTokens: billedOutput(reply.Usage.Input, reply.Usage.Output, reply.Usage.Total)}
	if len(reply.Choices) > 0 {
		answer.Text = content(reply.Choices[0].Message.Content)
		answer.Stopped = reply.Choices[0].FinishReason
	}
	// DeepSeek sends what it has with a 200 when its servers break off.
	if answer.Stopped == "insufficient_system_resource" || answer.Stopped == "aborted" {
		answer.Text = ""
		answer.Failure = &Failure{Reason: events.ReasonTransient, Text: "the server broke off its answer (" + answer.Stopped + "); try again later"}
	}
	return answer
}

// billedOutput returns the output tokens with the thinking, which Gemini counts only in the total.
func billedOutput(input, output, total int64) int64 { return max(output, total-input) }

func post(ctx context.Context, agent config.Agent, prompt string) (*http.Response, error) {
	// No max_tokens is sent: thinking could use them all, and Groq counts them as spent.
	payload, err := json.Marshal(chatRequest{agent.Model, []chatMessage{{"user", prompt}}})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, agent.BaseURL+"/chat/completions", bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+agent.Key)
	return client.Do(request)
}

func apiFailure(agent config.Agent, response *http.Response, body []byte, reply chatResponse, masker *redact.Masker, now time.Time) Failure {
	said := text.Decode(body)
	f := rawError{message: text.Head(said, maxErrorLength), status: response.StatusCode, own: agent.LimitPattern}
	if e := reply.Error; e != nil {
		if e.Message != "" {
			said = e.Message
			f.message = fmt.Sprintf("%s %s %s %s %s", e.Message, e.Code, e.Type, e.Status, e.Details)
		}
		if f.status == http.StatusOK {
			f.status = number(string(e.Code))
		}
	} else if f.status == http.StatusOK {
		return Failure{Reason: events.ReasonError, Text: "the reply is not a chat completion; check agents." + agent.Name + ".base_url"}
	}
	after := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(after, 64); err == nil {
		f.retryAt = later(now, seconds)
	} else {
		f.retryAt, _ = http.ParseTime(after)
	}
	t := f.classify(now)
	t.Text = fmt.Sprintf("HTTP %d: %s", response.StatusCode, text.Head(text.Line(masker.Text(said)), 600))
	if t.Reason == events.ReasonTransient {
		// Gemini gives the delay only in the body.
		t.RetryAfter = max(0, f.retryAt.Sub(now), resetTime(f.message, now).Sub(now))
	}
	if f.status == http.StatusRequestEntityTooLarge {
		t.Text += "; send less, or choose another agent"
	} else if t.Reason == events.ReasonError {
		t.Text += fmt.Sprintf("; check agents.%s.model and base_url", agent.Name)
	}
	return t
}

var thinking = text.Pattern(`(?s)^\s*<(?:think|thought)>.*?(?:</(?:think|thought)>|$)`)

// content reads a string or a list of parts, without the thinking that some models put first.
func content(raw json.RawMessage) string {
	var whole string
	var parts []struct{ Type, Text string }
	if err := json.Unmarshal(raw, &whole); err != nil {
		decode(raw, &parts)
		for _, part := range parts {
			if part.Type == "text" {
				whole += part.Text
			}
		}
	}
	return strings.TrimFunc(text.Plain(thinking().ReplaceAllString(whole, "")), func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}
