// Hands out places in a round's queue. `claim_by_subgroup.wgsl` can take its place.

fn claim_place(is_wanted: bool) -> u32 {
    if !is_wanted {
        return 0u;
    }
    return atomicAdd(&queue.lengths[this_round.index], 1u);
}
