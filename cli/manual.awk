# Turns the --help of every command into the COMMANDS section of the manual page.
function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

/^Usage: / { sub(/^Usage: /, ""); print ".SS " roff($0); examples = 0; next }
/^$/ { next }
/^[A-Z][A-Za-z ]*:$/ {
    group = $0
    examples = group == "Examples:"
    print ".PP\n.I " roff(group)
    next
}
examples { print ".br\n" roff($0); next }
/^  -/ {
    split(substr($0, 3), parts, /  +/)
    print ".TP\n.B " roff(parts[1])
    if (parts[2] != "")
        print roff(parts[2])
    next
}
{ sub(/^ +/, ""); print roff($0) }
