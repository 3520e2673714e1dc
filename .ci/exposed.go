//go:build ignore

// Exposed prints the internal types that another module can reach through the public
// API of the module in the current folder, one to a line, as "./internal/config.Config".
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const module = "nightledger.example/ledger"

func main() {
	list := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", "./...")
	list.Stderr = os.Stderr
	listing, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	exportFiles := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		exportFiles[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[path])
	})
	seen := visited{}
	for path := range exportFiles {
		if isInternal(path) {
			continue
		}
		pkg, err := packages.Import(path)
		if err != nil {
			log.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				seen.visit(pkg.Scope().Lookup(name).Type())
			}
		}
	}
	var names []string
	for name := range seen {
		if path := name.Pkg().Path(); isInternal(path) {
			names = append(names, "."+strings.TrimPrefix(path, module)+"."+name.Name())
		}
	}
	slices.Sort(names)
	fmt.Println(strings.Join(names, "\n"))
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// visited holds the module's named types that were reached.
type visited map[*types.TypeName]bool

// visit follows exported fields, exported methods and signatures.
func (seen visited) visit(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			seen.visit(argument)
		}
		name := t.Obj()
		if seen[name] || name.Pkg() == nil || !strings.HasPrefix(name.Pkg().Path(), module) {
			return
		}
		seen[name] = true
		seen.visit(t.Underlying())
		for method := range t.Methods() {
			if method.Exported() {
				seen.visit(method.Type())
			}
		}
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				seen.visit(field.Type())
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			seen.visit(method.Type())
		}
	case *types.Signature:
		seen.visit(t.Params())
		seen.visit(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			seen.visit(variable.Type())
		}
	case *types.Map:
		seen.visit(t.Key())
		seen.visit(t.Elem())
	case interface{ Elem() types.Type }: // A pointer, slice, array or channel.
		seen.visit(t.Elem())
	}
}
