// Command pack builds a release folder. Run it through .ci/release, which gives it a fixed environment.
//
// Begin with release.build: a commit becomes a module proxy, and every binary is installed from that proxy,
// so each carries the hash of the published source.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"cortexbuild.local/cortexbuild/artefacts"
)

const (
	module  = "cortexbuild.local/cortexbuild"
	version = "v" + artefacts.Version
)

type release struct {
	clone, commit string
	work          string // an absolute scratch folder, which the caller removes
	proxyOnly     bool
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	var r release
	flag.StringVar(&r.clone, "clone", "", "the git clone")
	flag.StringVar(&r.commit, "commit", "", "the commit to release")
	flag.StringVar(&r.work, "work", "", "a scratch folder")
	flag.BoolVar(&r.proxyOnly, "proxy-only", false, "build no binaries")
	flag.Parse()
	if err := r.build(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func (r release) build(dir string) error {
	files, sum, err := r.proxy()
	if err != nil {
		return err
	}
	if !r.proxyOnly {
		// A clash is better met before minutes of compiling.
		if _, err := files.missingFrom(dir); err != nil {
			return err
		}
		if err := r.addBinaries(files); err != nil {
			return err
		}
		files["SHA256SUMS"] = files.checksums()
	}
	if err := files.write(dir); err != nil {
		return err
	}
	fmt.Printf("%s %s %s\ncommit %s\nbuilt with %s into %s\n", module, version, sum, r.commit, runtime.Version(), dir)
	return nil
}

// proxy returns the module proxy's files and the module's h1: hash.
func (r release) proxy() (files folder, sum string, err error) {
	source, err := r.source()
	if err != nil {
		return nil, "", err
	}
	archive, err := source.zip(module + "@" + version + "/")
	if err != nil {
		return nil, "", err
	}
	const at = "proxy/" + module + "/@v/"
	files = folder{
		at + "list":            []byte(version + "\n"),
		at + version + ".info": []byte(`{"Version":"` + version + `"}` + "\n"),
		at + version + ".mod":  source["go.mod"],
		at + version + ".zip":  archive,
	}
	if err := files.write(r.work); err != nil {
		return nil, "", err
	}
	// The go command computes the hashes, and refuses a zip that it could not install.
	out, err := output(r.goCommand("mod", "download", "-json", module+"@"+version))
	if err != nil {
		return nil, "", err
	}
	var sums struct{ Sum, GoModSum string }
	if err := json.Unmarshal(out, &sums); err != nil {
		return nil, "", err
	}
	files["proxy/go.sum"] = fmt.Appendf(nil, "%[1]s %[2]s %[3]s\n%[1]s %[2]s/go.mod %[4]s\n", module, version, sums.Sum, sums.GoModSum)
	return files, sums.Sum, nil
}

// source returns what Go counts as the module: the commit's regular files, without nested modules.
// It reads git's objects, because a checkout's bytes depend on settings such as core.autocrlf.
func (r release) source() (folder, error) {
	tree, err := output(exec.Command("git", "-C", r.clone, "ls-tree", "-r", "-z", r.commit))
	if err != nil {
		return nil, err
	}
	files := folder{}
	var nested []string
	for entry := range strings.SplitSeq(string(tree), "\x00") {
		about, name, _ := strings.Cut(entry, "\t") // "MODE blob ID\tNAME"
		if !strings.HasPrefix(about, "100") {
			continue
		}
		if dir, base := path.Split(name); base == "go.mod" && dir != "" {
			nested = append(nested, dir)
		}
		if files[name], err = output(exec.Command("git", "-C", r.clone, "cat-file", "blob", strings.Fields(about)[2])); err != nil {
			return nil, err
		}
	}
	for _, dir := range nested {
		maps.DeleteFunc(files, func(name string, _ []byte) bool { return strings.HasPrefix(name, dir) })
	}
	return files, nil
}

func (r release) addBinaries(files folder) (err error) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			for _, tag := range []string{"", "offline"} {
				name := strings.TrimSuffix("cortexbuild-"+tag, "-") + "_" + version + "_" + system + "_" + arch + extension(system)
				log.Print("building ", name)
				if files[name], err = r.binary(system, arch, tag); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r release) binary(system, arch, tag string) ([]byte, error) {
	// -w drops the debugger's tables; the symbols stay, for whoever audits the binary.
	linker := "-ldflags=-w -X " + module + "/protocol/cli.releaseCommit=" + r.commit
	install := r.goCommand("install", "-trimpath", "-tags="+tag, linker, module+"@"+version)
	install.Env = append(install.Env, "GOOS="+system, "GOARCH="+arch)
	if _, err := output(install); err != nil {
		return nil, err
	}
	bin := filepath.Join(r.work, "go", "bin")
	if system != runtime.GOOS || arch != runtime.GOARCH {
		bin = filepath.Join(bin, system+"_"+arch)
	}
	return os.ReadFile(filepath.Join(bin, "cortexbuild"+extension(system)))
}

func extension(system string) string {
	if system == "windows" {
		return ".exe"
	}
	return ""
}

// goCommand has a module cache of its own, and no source but the new proxy.
func (r release) goCommand(args ...string) *exec.Cmd {
	proxy := url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(r.work), "proxy")}
	cmd := exec.Command("go", args...)
	cmd.Dir = r.work
	cmd.Env = append(os.Environ(), "GOPROXY="+proxy.String(), "GOSUMDB=off", "GOFLAGS=-modcacherw", "GOPATH="+filepath.Join(r.work, "go"))
	return cmd
}

func output(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return out, nil
}
