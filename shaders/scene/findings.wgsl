// The list of a survey, which keeps the first few of all that is found. Twin: `src/surveys/findings.rs`.
//
// It lies in the answers. Once it is full it is a heap, with the last in order on top.

struct Findings {
    first_row: u32,
    room: u32,
    most: u32,
    // This may pass the room. Then the list is void.
    count: u32,
}

var<private> findings: Findings;

fn clear_findings(most: u32) {
    findings.most = most;
    findings.count = 0u;
}

fn order_of(a: Finding, b: Finding) -> i32 {
    let by_entity = select(1, -1, a.contact.entity + 1u < b.contact.entity + 1u);
    let by_depth = select(select(1, -1, a.depth > b.depth), by_entity, a.depth == b.depth);
    return select(select(1, -1, a.distance < b.distance), by_depth, a.distance == b.distance);
}

fn add_finding(finding: Finding) {
    if !is_full() {
        if findings.count < findings.room {
            answers[findings.first_row + findings.count] = finding;
        }
        findings.count++;
        if is_heap() {
            make_heap();
        }
    } else if is_heap() && order_of(finding, answers[findings.first_row]) < 0 {
        sift_down(finding, 0u, findings.count);
    }
}

fn is_full() -> bool {
    return findings.count == findings.most;
}

fn is_heap() -> bool {
    return is_full() && findings.count <= findings.room;
}

fn farthest_finding() -> f32 {
    return select(HUGE, answers[findings.first_row].distance, is_heap());
}

fn sort_findings() {
    if findings.count <= findings.room {
        make_heap();
        for (var length = findings.count; length > 1u; length--) {
            let displaced = answers[findings.first_row + length - 1u];
            answers[findings.first_row + length - 1u] = answers[findings.first_row];
            sift_down(displaced, 0u, length - 1u);
        }
    }
}

fn make_heap() {
    for (var parents = findings.count / 2u; parents > 0u; parents--) {
        sift_down(answers[findings.first_row + parents - 1u], parents - 1u, findings.count);
    }
}

// Puts a finding into the heap, at `start` or below it.
fn sift_down(finding: Finding, start: u32, length: u32) {
    let first = findings.first_row;
    var place = start;
    while 2u * place + 1u < length {
        var child = 2u * place + 1u;
        if child + 1u < length && order_of(answers[first + child], answers[first + child + 1u]) < 0 {
            child++;
        }
        if order_of(answers[first + child], finding) < 0 {
            break;
        }
        answers[first + place] = answers[first + child];
        place = child;
    }
    answers[first + place] = finding;
}
