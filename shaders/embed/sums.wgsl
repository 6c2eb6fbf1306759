// Prefix sums, which give each of a list's items its place.

var<workgroup> partial_sums: array<u32, LIGHT>;

// The sum of `own` over this thread and those before it.
fn sum_up_to(thread: u32, own: u32) -> u32 {
    var sum = own;
    partial_sums[thread] = sum;
    for (var back = 1u; back < LIGHT; back *= 2u) {
        workgroupBarrier();
        if thread >= back {
            sum += partial_sums[thread - back];
        }
        workgroupBarrier();
        partial_sums[thread] = sum;
    }
    return sum;
}

// One workgroup replaces each of `count` tallies by the sum of those before it, and gets their total.
fn sum_tallies(thread: u32, first_place: u32, count: u32) -> u32 {
    var total = 0u;
    for (var first = 0u; first < count; first += LIGHT) {
        let is_tally = first + thread < count;
        var own = 0u;
        if is_tally {
            own = atomicLoad(&tallies[first_place + first + thread]);
        }
        let end = total + sum_up_to(thread, own);
        if is_tally {
            atomicStore(&tallies[first_place + first + thread], end - own);
        }
        total += workgroupUniformLoad(&partial_sums[LIGHT - 1u]);
    }
    return total;
}
