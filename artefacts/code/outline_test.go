package code

import (
	"fmt"
	"strings"
	"testing"
)

func TestOutlineOf(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"s/a.go", "package store\ntype DB struct{ Path string }\ntype Tx struct{ *DB }\ntype N int\ntype M other.T\nfunc (Far) Get() {}",
			"store: DB(closed) DB.Path Tx N(closed) M Far.Get"},
		{"a.py", "class A:\n  def f(self): pass\nclass B(A): pass\nclass C:\n  def __getattr__(self, n): pass", "a: A(closed) A.f B C C.__getattr__"},
		{"a.ts", "export class A { f() {} }\nclass B extends mix(A) {}\ntype T = A", ": A(closed) A.f B T"},
		{"A.java", "package p;\nclass A { int f(a.B b) {} }\n@Data class B {}", "p: A(closed) A.f B"},
		{"A.cs", "partial class A {}\nclass B<T> { void F() {} }", ": A B(closed) B.F"},
		{"a.rs", "struct A;\n#[derive(Default)]\nstruct B;\nimpl Far { fn get() {} }", "a: A(closed) B Far.get"},
		{"a.go", "package a\ntype T struct{}\nfunc (", "a: T _"},
	} {
		o := OutlineOf(c.path, c.text)
		got := o.Package + ":"
		for _, d := range o.Definitions {
			got += " " + strings.TrimPrefix(fmt.Sprint(d.Parent, ".", d.Name), ".")
			if d.Closed {
				got += "(closed)"
			}
			if !strings.Contains(d.Text, d.Name) && !o.Partial {
				t.Errorf("%s: the text of %s is %q", c.path, d.Name, d.Text)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}
	if OutlineOf("a.txt", "func F() {}") != nil {
		t.Error("a text file has an outline")
	}
}
