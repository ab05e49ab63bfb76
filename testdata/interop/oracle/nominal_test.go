package oracle

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

// TestJava needs a JDK's java, 21 or later.
func TestJava(t *testing.T) {
	dir := corpus(t, "CORTEXBUILD_ORACLE_JAVA")
	agree(t, "definitions", namedSpans(t, index(t, dir, ".java")), printed(t, "def ", "java", "Definitions.java", dir), 98)
}

// TestJavaCalls compares exact calls of methods with the callee that javac chooses.
func TestJavaCalls(t *testing.T) {
	dir := corpus(t, "CORTEXBUILD_ORACLE_JAVA_CALLS")
	want := printed(t, "call ", "java", "Definitions.java", dir, "calls")
	files := index(t, dir, ".java")
	methods := map[string]string{}
	for _, f := range files {
		for _, s := range f.Symbols {
			if constructor := strings.HasSuffix(s.Parent, "#"+s.Name) || strings.HasSuffix(s.Parent, "."+s.Name); s.Kind == graph.Member && !constructor {
				methods[graph.ID(f.Path, s.Key)] = fmt.Sprint(s.Name, " ", f.Path, " ", s.Line)
			}
		}
	}
	exact, found := map[string]bool{}, map[string]bool{}
	for _, f := range files {
		for _, r := range f.Relations {
			if call := fmt.Sprint(f.Path, " ", r.Line, " ", methods[r.To]); r.Predicate == graph.Calls && methods[r.To] != "" {
				if r.Status == graph.Exact {
					exact[call] = true
				}
				if want[call] {
					found[call] = true
				}
			}
		}
	}
	right := 0
	for call := range exact {
		if want[call] {
			right++
		} else {
			t.Log("only ours:", call)
		}
	}
	t.Logf("%d of %d exact calls are right; %d of javac's %d calls are found", right, len(exact), len(found), len(want))
	if right == 0 || 100*right < 98*len(exact) {
		t.Error("under 98% of exact calls are right")
	}
}

// TestCSharp needs the dotnet of SDK 10 or later. It builds against the Roslyn within the SDK, and fetches nothing.
func TestCSharp(t *testing.T) {
	dir, build := corpus(t, "CORTEXBUILD_ORACLE_CSHARP"), t.TempDir()
	source, err := filepath.Abs("Definitions.cs")
	if err != nil {
		t.Fatal(err)
	}
	project := `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType><UseAppHost>false</UseAppHost>
		<TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework><NuGetAudit>false</NuGetAudit></PropertyGroup><ItemGroup>
		<Compile Include="` + source + `"/>
		<Reference Include="$(MSBuildToolsPath)/Roslyn/bincore/Microsoft.CodeAnalysis.dll"/>
		<Reference Include="$(MSBuildToolsPath)/Roslyn/bincore/Microsoft.CodeAnalysis.CSharp.dll"/></ItemGroup></Project>`
	if err := os.WriteFile(filepath.Join(build, "oracle.csproj"), []byte(project), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
	t.Setenv("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true")
	printed(t, "", "dotnet", "build", build, "--source", build, "--disable-build-servers", "-o", filepath.Join(build, "out"))
	want := printed(t, "def ", "dotnet", filepath.Join(build, "out", "oracle.dll"), dir)
	agree(t, "definitions", namedSpans(t, index(t, dir, ".cs")), want, 98)
}

// printed returns the lines with a prefix that a program prints.
func printed(t *testing.T, prefix, program string, args ...string) map[string]bool {
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out[max(0, len(out)-2000):])
	}
	lines := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		if rest, ok := strings.CutPrefix(strings.TrimSpace(line), prefix); ok {
			lines[rest] = true
		}
	}
	return lines
}

// namedSpans spells each definition but anonymous classes as the oracles do.
func namedSpans(t *testing.T, files []*graph.File) map[string]bool {
	spans := map[string]bool{}
	for _, f := range files {
		if f.Warning != "" {
			t.Log("warning:", f.Path, f.Warning)
		}
		for _, s := range f.Symbols {
			if name, _, spaced := strings.Cut(s.Name, " "); !spaced || name != "new" {
				spans[fmt.Sprint(f.Path, " ", name, " ", s.Line, " ", s.EndLine)] = true
			}
		}
	}
	return spans
}
