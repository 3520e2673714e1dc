package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// hiddenSideEffects returns each if or switch header that does more than declare
// variables, or assign an error that its condition tests.
func hiddenSideEffects(file *ast.File) (found []token.Pos) {
	ast.Inspect(file, func(node ast.Node) bool {
		var init ast.Stmt
		var condition ast.Expr
		switch node := node.(type) {
		case *ast.IfStmt:
			init, condition = node.Init, node.Cond
		case *ast.SwitchStmt:
			init = node.Init
		case *ast.TypeSwitchStmt:
			init = node.Init
		}
		if init != nil && !declaresOrTestsError(init, condition) {
			found = append(found, init.Pos())
		}
		return true
	})
	return found
}

func declaresOrTestsError(init ast.Stmt, condition ast.Expr) bool {
	assign, ok := init.(*ast.AssignStmt)
	if !ok || assign.Tok == token.DEFINE {
		return ok
	}
	name, ok := assign.Lhs[len(assign.Lhs)-1].(*ast.Ident)
	if !ok || condition == nil || len(assign.Rhs) > 1 || !strings.HasSuffix(strings.ToLower(name.Name), "err") {
		return false
	}
	return slices.ContainsFunc(slices.Collect(ast.Preorder(condition)), func(node ast.Node) bool {
		used, ok := node.(*ast.Ident)
		return ok && used.Name == name.Name
	})
}

func TestNoHeaderHidesASideEffect(t *testing.T) {
	positions := token.NewFileSet()
	err := filepath.WalkDir("..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") {
			return err
		}
		file, err := parser.ParseFile(positions, name, nil, 0)
		if err != nil {
			return err
		}
		for _, at := range hiddenSideEffects(file) {
			t.Errorf("%s: put the header's statement on its own line", positions.Position(at))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestWhichHeadersHideASideEffect(t *testing.T) {
	for statement, hides := range map[string]bool{
		"if n := f(); n > 0 {}":             false,
		"if n, err = f(); err != nil {}":    false,
		"switch n := f(); {}":               false,
		"if n = f(); n > 0 {}":              true,
		"if n += f(); n > 0 {}":             true,
		"if n++; n > 0 {}":                  true,
		"if f(); n > 0 {}":                  true,
		"if err = f(); n > 0 {}":            true,
		"if n, err = 1, f(); err != nil {}": true,
		"if n > 0 {} else if f(); n < 0 {}": true,
		"switch n = f(); n {}":              true,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func _() { "+statement+" }", 0)
		if err != nil || (len(hiddenSideEffects(file)) > 0) != hides {
			t.Errorf("%s: want %v; %v", statement, hides, err)
		}
	}
}
