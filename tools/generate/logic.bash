# Usage: _walltally_offer KIND START [CHOICES]
_walltally_offer() {
	case $1 in
	choices) mapfile -t COMPREPLY < <(compgen -W "$3" -- "$2") ;;
	commands | command_line) mapfile -t COMPREPLY < <(compgen -c -- "$2") ;;
	files) compopt -o default 2>/dev/null ;;
	esac
}

# The measured command starts at word $1. With bash-completion, it completes its own arguments.
_walltally_hand_over() {
	if declare -F _command_offset >/dev/null; then
		_command_offset "$1"
	else
		_walltally_offer files
	fi
}

_walltally() {
	local current=${COMP_WORDS[COMP_CWORD]} verb=${COMP_WORDS[1]}
	local options='' operands=nothing offer=nothing choices='' pending=0 ended='' index word

	COMPREPLY=()
	if ((COMP_CWORD == 1)); then
		_walltally_offer choices "$current" "$_walltally_verbs --help --version"
		return
	fi
	_walltally_describe_verb "$verb"
	for ((index = 2; index < COMP_CWORD; index++)); do
		word=${COMP_WORDS[index]}
		if [[ $word == = ]]; then # bash makes three words of --name=value
			((pending)) || pending=1
		elif ((pending)); then
			pending=$((pending - 1))
		elif [[ ! $ended && $word == -- ]]; then
			ended=yes
		elif [[ ! $ended && $word == -?* ]]; then
			_walltally_describe_option "$verb" "$word"
		elif [[ $operands == command_line ]]; then
			_walltally_hand_over "$index"
			return
		fi
	done
	if ((pending)) || [[ $current == = ]]; then
		_walltally_offer "$offer" "${current#=}" "$choices"
	elif [[ ! $ended && $current == -* ]]; then
		_walltally_offer choices "$current" "$options"
	else
		_walltally_offer "$operands" "$current"
	fi
}

complete -F _walltally walltally
