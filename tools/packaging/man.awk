# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Writes a man page into `dir` for each kernel-doc comment in the headers. The kernel's own
# converter would make a kernel source tree a requirement of `make install`.

function escape(text) {
	gsub(/\\/, "\\e", text)
	gsub(/-/, "\\-", text)
	return text ~ /^[.']/ ? "\\&" text : text
}

# Sets each match of the pattern in the font, less its first `skip` characters.
function highlight(text, pattern, skip, font,    done) {
	while (match(text, pattern)) {
		done = done substr(text, 1, RSTART - 1) "\\f" font substr(text, RSTART + skip, RLENGTH - skip) "\\fP"
		text = substr(text, RSTART + RLENGTH)
	}
	return done text
}

function prose(text,    rest, other) {
	for (rest = text; match(rest, /upmc_[a-z0-9_]+\(\)/); rest = substr(rest, RSTART + RLENGTH)) {
		other = substr(rest, RSTART, RLENGTH - 2)
		if (other != name && !index(see, other " "))
			see = see (see == "" ? "" : ",\n") ".BR " other " (3)"
	}
	text = highlight(escape(text), "@[a-z_][a-z0-9_]*", 1, "I")
	text = highlight(text, "&(struct|enum|typedef) [a-z0-9_]+", 1, "I")
	text = highlight(text, "@UPMC_[A-Z0-9_]+", 1, "B")
	return highlight(text, "upmc_[a-z0-9_]+\\(\\)", 0, "B") "\n"
}

function section(title, text) {
	if (text != "")
		printf ".SH %s\n%s", title, text > file
}

function write_page(    header) {
	header = FILENAME
	sub(/^include\//, "", header)
	file = dir "/" name "." number
	printf ".TH %s %s \"\" \"upmc %s\" \"upmc manual\"\n.nh\n.ad l\n", name, number, version > file
	section("NAME", name " \\- " part["brief"])
	section("SYNOPSIS", ".nf\n.B #include <" header ">\n.PP\n" declaration ".fi\n.PP\n" \
		"Build with the flags from\n.BR \"pkg\\-config \\-\\-cflags \\-\\-libs upmc\" .\n")
	section(number == 3 ? "ARGUMENTS" : "MEMBERS", part["arguments"])
	section("DESCRIPTION", part["description"])
	section("RETURN VALUE", part["return"])
	section("SEE ALSO", ".BR upmc (1)" (see == "" ? "" : ",\n" see) "\n")
	close(file)
	state = ""
}

$0 == "/**" {
	state = "title"
	split("", part)
	declaration = see = ""
	example = 0
	next
}

state == "title" {
	number = $2 ~ /^(struct|enum|union|typedef)$/ ? "3type" : 3
	name = number == 3 ? $2 : $3
	sub(/\(\)$/, "", name)
	current = "brief"
	part[current] = escape(substr($0, index($0, " - ") + 3)) "\n"
	state = "comment"
	next
}

state == "comment" && $0 == " */" {
	if (example)
		part[current] = part[current] ".fi\n"
	state = "declaration"
	next
}

state == "comment" {
	line = substr($0, 3)
	indented = line ~ /^( ?\t|  )/
	if (example && !indented && line != "") {
		part[current] = part[current] ".fi\n"
		example = 0
	}
	if (current == "description" && indented) {
		part[current] = part[current] (example++ ? "" : ".nf\n") escape(line) "\n"
		next
	}
	sub(/^[ \t]+/, "", line)
	if (line == "") {
		if (current != "description")
			current = "description"
		if (part[current] != "")
			part[current] = part[current] ".PP\n"
	} else if (!indented && match(line, /^@[A-Za-z0-9_.]+:/)) {
		current = "arguments"
		part[current] = part[current] ".TP\n.I " substr(line, 2, RLENGTH - 2) "\n" \
			prose(substr(line, RLENGTH + 2))
	} else {
		if (sub(/^Returns?: */, "", line)) {
			sub(/\.PP\n$/, "", part["description"])
			current = "return"
		}
		part[current] = part[current] prose(line)
	}
	next
}

# Up to the end of a type or a prototype, the body of an inline function, or a macro's arguments.
state == "declaration" && /^#if/ { next }

state == "declaration" {
	line = $0
	sub(/^(UPMC_[A-Z_]*INLINE|static inline) /, "", line)
	if (line == "{") {
		sub(/\n$/, ";\n", declaration)
		write_page()
		next
	}
	if (line ~ /^#define/ && match(line, /^#define [A-Za-z0-9_]+(\([^)]*\))?/))
		line = substr(line, 1, RLENGTH)
	gsub(/\t/, "        ", line)
	declaration = declaration escape(line) "\n"
	if ($0 ~ /^#define|^[^ \t].*;$|\);$/ && (declaration !~ /{/ || $0 ~ /^}/))
		write_page()
}
