// Package rules keeps rules, personas, skills and MCP servers once, and the
// files that each host reads in step with them. Each command plans a Job
// (job.go) in full before anything is written. Begin at Render.
//
// From the sources to a plan:
//
//	source.go    reads the sources, and keys.go their front matter; personas.go adds the built-in ones
//	packs.go     adds those of the packs, which pack_jobs.go copies in
//	hosts.go     says which kinds of file each host has, and config.go which hosts and files are ours
//	plan.go      decides which sources make up which host file
//	arrange.go   chooses the always-on files, by readers.go; nested.go those of subfolders
//	skills.go    decides who gets a copy of a skill, and skill_files.go makes it
//	servers.go   adds the entries of MCP configurations
//	compose.go   joins the texts, with links.go and include.go for what they refer to, and list.go
//	guard.go     keeps a host from taking every @word for an import
//	matter.go    spells the front matter, with limits.go for what a persona may do
//	document.go  reads and writes one host file, and says what it means; toml.go if it is TOML
//
// From the plan to the disk:
//
//	survey.go    compares the two, once absent.go has seen that no source is hidden; drift.go reports that
//	judge.go     tells an edit from an earlier render, by lock.go, record.go and history.go
//	render.go    makes the disk agree, with servers_render.go, and moves.go for links to moved text
//	loads.go     warns of what a host would drop or get twice, and unread.go of what none gets
//	refusals.go  says why a file is not replaced
//	eject.go     makes the host files stand alone
//
// And back, from import.go and from init.go, which ends with advice.go:
//
//	adopt.go     makes sources of new files, unless foreign.go finds that another tool writes them
//	merge.go     finds the text that always-on files have in common
//	share.go     gives it to more hosts, but for signposts.go, and if agree.go finds no rival versions
//	edits.go     carries hand edits, with divide.go; skill_import.go those of skills, and servers_import.go of servers
//	save.go      writes the sources
//
// where.go, editable.go and faults.go answer other packages' questions.
package rules
