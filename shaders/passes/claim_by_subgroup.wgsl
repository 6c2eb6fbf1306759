// Hands out places in a round's queue with one atomic for a whole subgroup. Neighbours in space then
// stay neighbours in the queue, and so search the same nodes side by side.

fn claim_place(is_wanted: bool) -> u32 {
    let rank = subgroupExclusiveAdd(u32(is_wanted));
    let count = subgroupAdd(u32(is_wanted));
    var first = 0u;
    if is_wanted && rank == 0u {
        first = atomicAdd(&queue.lengths[this_round.index], count);
    }
    return subgroupMax(first) + rank;
}
