# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Bash completion for upmc. Commands, options and events come from the tool itself.

_upmc() {
	local cur prev words cword offers
	_init_completion -n : || return

	if ((cword == 1)); then
		offers="--help --version $("${words[0]}" --help | sed -n 's/^  \([a-z][a-z-]*\)  .*/\1/p')"
	elif [[ $cur == -* ]]; then
		offers=$("${words[0]}" "${words[1]}" --help 2>/dev/null | grep -o -- '--[a-z][a-z-]*')
	elif [[ $prev == @(-e|--events|--sort|-m|--metric) || ${words[1]} == list ]]; then
		offers=$("${words[0]}" list --json 2>/dev/null | grep -o '"name": *"[A-Za-z0-9_.:-]*"' |
			cut -d '"' -f 4)
		mapfile -t COMPREPLY < <(compgen -P "${cur%"${cur##*,}"}" -W "$offers" -- "${cur##*,}")
		__ltrim_colon_completions "$cur"
		return
	elif [[ ${words[1]} == stat && $prev != -* || $prev == -- ]]; then
		offers=$(compgen -c -- "$cur")
	elif [[ ${words[1]} == asm && $prev == @(-f|--file|--init-file) ]]; then
		_filedir
		return
	elif [[ ${words[1]} == open-cycles ]]; then
		offers='on off'
	else
		_filedir json
		return
	fi
	mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$cur")
}

complete -F _upmc upmc
