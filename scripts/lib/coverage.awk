# Merges the listings that `gcov -b -c` gives of many objects, and prints what was missed in src/.

/^ *-: *0:Source:/ {
    file = $0
    counted = sub(/^.*:Source:(\.\.\/)+src\//, "src/", file)
    next
}
!counted { next }

# One macro can put several functions on a line, and each has branches of its own.
/^function / { name = $2 }

/^ *([0-9]+\*?|#####|=====): *[0-9]+:/ {
    split($0, fields, ":")
    line = file ":" (fields[2] + 0)
    if (!(line in source)) {
        source[line] = $0
        sub(/^[^:]*:[^:]*: */, "", source[line])
    }
    if ($1 + 0 > 0) ran[line] = 1
}

/^branch / {
    branch = line SUBSEP name SUBSEP $2
    if (!(branch in taken)) {
        taken[branch] = 0
        branch_at[line, ++branch_count[line]] = branch
    }
    if ($3 == "taken" && $4 > 0) taken[branch] = 1
}

function marks_of(line,    marks, i) {
    for (i = 1; i <= branch_count[line]; i++) marks = marks (taken[branch_at[line, i]] ? "+" : "-")
    return marks
}

function tally(part, line, marks) {
    lines[part]++
    lines_run[part] += line in ran
    branches[part] += length(marks)
    branches_taken[part] += gsub(/\+/, "", marks)
}

function share(some, all) { return sprintf("%5d of %5d %5.1f%%", some, all, all ? 100 * some / all : 100) }

function totals(part) {
    return sprintf("%-8s lines %s   branches %s", part, share(lines_run[part], lines[part]),
                   share(branches_taken[part], branches[part]))
}

END {
    sorted = "LC_ALL=C sort -t : -k 1,1 -k 2,2n"
    for (line in source) {
        marks = marks_of(line)
        if (!(line in ran)) print line ": never run: " source[line] | sorted
        else if (marks ~ /-/) print line ": " marks " " source[line] | sorted
        split(line, path, "/")
        tally(path[2], line, marks)
        tally("all", line, marks)
    }
    close(sorted)
    if (!("all" in lines)) {
        print "coverage: gcov found no counts; the compiler must be the GCC that it came with" >"/dev/stderr"
        exit 2
    }
    for (part in lines) if (part != "all") print totals(part) | sorted
    close(sorted)
    print totals("all")
}
