package cli

var statsViews = []option{
	{"evidence", "", "whether warnings work: preventions against leaks"},
	{"leaks", "", "misses that happened despite a warning"},
	{"recurrence", "", "failures that repeat"},
	{"behavior", "", "what was intended, and what was right"},
	{"rejections", "", "the newest rejections"},
	{"preventions", "", "the newest preventions"},
}

var statsCommand = &command{
	name:     "stats",
	summary:  "Count the lessons, or show one view of them",
	options:  append(append(statsViews, option{"window", "N", "the last N days, for --evidence (default 30) and --recurrence"}, jsonOption), pageOptions...),
	examples: []string{"cortexbuild lessons stats", "cortexbuild lessons stats --evidence --window 90 --json"},
	tool:     "lessons_stats",
	run: func(c *call) error {
		args := c.arguments("")
		for _, view := range statsViews {
			if !c.on(view.name) {
				continue
			}
			if other, ok := args["view"]; ok {
				return usagef("give --%s or --%s, not both", other, view.name)
			}
			args["view"] = view.name
		}
		args["detail"] = true
		return c.askLessons(args)
	},
}

var selfTestCommand = &command{
	name:     "self-test",
	summary:  "Print the whole payload of lessons_stats, as an offline check",
	details:  "It writes nothing, and also works outside a repository.",
	examples: []string{"cortexbuild --test"},
	run: func(c *call) error {
		c.args, c.flags["pretty"] = []string{"lessons_stats"}, []string{"true"}
		return with((*call).registry, callTool)(c)
	},
}
