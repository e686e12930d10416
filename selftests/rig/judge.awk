# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Judges the log of one job (see protocol.sh) against the list of programs in dir/job.

function fail(what, why) {
	failed++
	report = report sprintf("FAIL %s %s%s\n", title, what, why == "" ? "" : ": " why)
}

function matches(text, glob) {
	gsub(/[.+(){}|^$]/, "[&]", glob)
	gsub(/\*/, ".*", glob)
	return text ~ ("^" glob "$")
}

function among(word, list) {
	return index("," list ",", "," word ",")
}

# Whether a line of the suite's expected-skips covers this test, here.
function skip_expected(test,    file, line, n, field, i, pair, applies, found) {
	if (guest == "board")
		return 1
	file = step
	sub(/\/[^\/]*$/, "", file)
	file = "selftests/" file "/expected-skips"
	while ((getline line < file) > 0) {
		sub(/#.*/, "", line)
		n = split(line, field)
		applies = n && (matches(test, field[1]) || matches(step ":" test, "*/" field[1]))
		for (i = 2; i <= n; i++) {
			split(field[i], pair, "=")
			if (!(pair[1] == "guests" && among(guest, pair[2]) ||
			      pair[1] == "kernels" && among(kernel, pair[2]) ||
			      pair[1] == "boots" && (among(boot, pair[2]) || like != "" && among(like, pair[2]))))
				applies = 0
		}
		found += applies
	}
	close(file)
	return found
}

function result(line,    test, reason) {
	results++
	test = line
	sub(/^(not )?ok [0-9]+ ?(- )?/, "", test)
	reason = test
	sub(/ ?# .*/, "", test)
	# The harness leaves a skipped test's name out of its result.
	if (test == "")
		test = running
	sub(/^global\./, "", test)

	if (line ~ /^not ok/) {
		fail(step ":" test)
		report = report output
	} else if (!sub(/.*# SKIP ?/, "", reason)) {
		passed++
	} else if (skip_expected(test)) {
		skipped++
		if (guest == "board")
			report = report sprintf("SKIP %s %s:%s: %s\n", title, step, test, reason)
	} else {
		fail(step ":" test, "unexpected skip: " reason)
	}
	output = ""
}

# Ends the current step, which did not get to its end if `trouble` says why.
function end_step(status, trouble) {
	if (trouble == "" && status != 0 && failed == failed_before)
		trouble = status == 137 ? "timed out or was killed" : "exit status " status
	if (trouble == "" && status != 0 && step in programs && results != planned)
		trouble = "ended early, with exit status " status
	if (trouble == "" && step in programs && (results == 0 || results != planned))
		trouble = results " results, but " (planned < 0 ? "no plan" : planned " planned")
	if (trouble != "") {
		fail(step, trouble)
		report = report output
	}
	if (warning != "") {
		fail(step, "the kernel warned")
		report = report warning
	}
	ran[step] = 1
	step = output = warning = ""
}

BEGIN {
	while ((getline line < warnings_file) > 0)
		if (line !~ /^#/)
			warnings = warnings (warnings == "" ? "" : "|") line
	while ((getline < (dir "/job")) > 0)
		programs[order[++count] = $2 "/" $3] = 1
}

verbose && !/@@upmc kernel / { print }

match($0, /@@upmc /) {
	if (RSTART > 1)
		output = output "    " substr($0, 1, RSTART - 1) "\n"
	$0 = substr($0, RSTART + RLENGTH)
	if ($1 == "begin") {
		step = $2
		output = ""
		results = warning_lines = 0
		planned = -1
		failed_before = failed
	} else if ($1 == "kernel" && (warning != "" || $0 ~ warnings) && warning_lines++ < 60) {
		warning = warning "    " substr($0, 8) "\n"
	} else if ($1 == "end") {
		end_step($2, "")
	} else if ($1 == "hung") {
		hung = 1
	} else if ($1 == "done") {
		done = 1
	}
	next
}

step in programs && /^1\.\.[0-9]+/ { planned = substr($1, 4) + 0; next }
step in programs && /^(not )?ok [0-9]/ { result($0); next }
/^#  RUN  / { running = $3; next }
/^TAP version|^# Starting [0-9]+ tests/ { next }
{ output = output "    " $0 "\n" }

END {
	if (!done || hung) {
		if (step == "")
			step = "guest"
		end_step(0, hung ? "the guest hung, or the time ran out" : "the guest crashed")
	}
	if (!count)
		fail("job", "it lists no program")
	for (i = 1; i <= count; i++)
		if (!(order[i] in ran))
			fail(order[i], "did not run")
	printf "%s%-4s %-26s %4d passed %3d failed %3d skipped %s\n", report, failed ? "FAIL" : "ok",
	       title, passed, failed, skipped, note (failed ? " " dir "/log" : "")
	print passed + 0, failed + 0, skipped + 0 > (dir "/totals")
}
