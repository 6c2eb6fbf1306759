// Summaries of what lies under a node of an entities' BVH, so that a search skips whole subtrees that
// its filter ignores. Twin: `src/motion/summary.rs`.

const AS_SOLID: u32 = 0u;
const AS_PUSHABLE: u32 = 4u;
const AS_CONTENT: u32 = 8u;
const AS_TRIGGER: u32 = 12u;

struct Summary {
    roles: u32,
    groups: u32,
    highest_push: f32,
    first_passable: u32,
}

const NOBODY: Summary = Summary(0u, 0u, -HUGE, NONE);

struct Interest {
    roles: u32,
    groups: u32,
    push: f32,
    content_before: u32,
}

fn summary_of(entity: u32, traits: u32, push: f32) -> Summary {
    let kind = traits & KINDS;
    let is_passable = (traits & PASSABLE) != 0u;
    return Summary(
        (kind << select(AS_SOLID, AS_CONTENT, is_passable))
            | select(0u, kind << AS_PUSHABLE, (traits & PUSH_EVENT) != 0u)
            | select(0u, kind << AS_TRIGGER, (traits & TRIGGER_EVENT) != 0u),
        u32(traits != 0u) << (traits >> GROUP_SHIFT),
        push,
        select(NONE, entity, is_passable),
    );
}

fn summary_union(a: Summary, b: Summary) -> Summary {
    return Summary(a.roles | b.roles, a.groups | b.groups, max(a.highest_push, b.highest_push), min(a.first_passable, b.first_passable));
}

fn obstacle_interest(sight: Sight, pushes: bool) -> Interest {
    let kinds = KINDS & ~sight.mode;
    let solid = select(0u, kinds << AS_SOLID, (sight.mode & PASSABLE) == 0u);
    return Interest(solid | select(0u, kinds << AS_PUSHABLE, pushes), ~sight.groups, sight.push, NONE);
}

fn scanner_interest(sight: Sight) -> Interest {
    let kinds = KINDS & ~sight.mode;
    var interest = obstacle_interest(sight, false);
    interest.roles = (kinds << AS_SOLID) | select(0u, kinds << AS_CONTENT, (sight.mode & IGNORE_CONTENT) == 0u);
    return interest;
}

fn sensor_interest(sight: Sight) -> Interest {
    let passable = select(MAP | TERRAIN, KINDS, (sight.mode & IGNORE_PASSENTS) == 0u);
    let content = select(0u, passable << AS_CONTENT, (sight.mode & IGNORE_CONTENT) == 0u);
    let triggers = select(KINDS & ~sight.mode, 0u, (sight.mode & ACTIVATE_TRIGGER) == 0u);
    return Interest(content | (triggers << AS_TRIGGER), ~sight.groups, sight.push, NONE);
}

fn may_matter(summary: Summary, interest: Interest) -> bool {
    let ranks_low = select(0u, KINDS << AS_SOLID, summary.highest_push < interest.push);
    let comes_late = select(KINDS << AS_CONTENT, 0u, summary.first_passable < interest.content_before);
    return (summary.groups & interest.groups) != 0u && (summary.roles & interest.roles & ~(ranks_low | comes_late)) != 0u;
}
