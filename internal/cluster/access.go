// Package cluster describes a NATS cluster for both the settings and the store. It is separate so
// that the settings package does not import NATS.
package cluster

// Access holds the address and login of a stream on external servers.
type Access struct {
	URLs []string `json:"urls"`
	// Stream is the stream's name, LEDGER if it is empty.
	Stream string `json:"stream,omitempty"`
	// Replicas is for a stream that has to be made. If it is 0 there are three, or one on a lone server.
	Replicas int `json:"replicas,omitempty"`
	// Credentials is a NATS credentials file.
	Credentials string `json:"credentials,omitempty"`
	Token       string `json:"token,omitempty"`
	User        string `json:"user,omitempty"`
	Password    string `json:"password,omitempty"`
	// CA, Cert and Key are PEM files.
	CA   string `json:"ca,omitempty"`
	Cert string `json:"cert,omitempty"`
	Key  string `json:"key,omitempty"`
}
