/* The numbers that steer siting, each with what it trades.
 *
 * None of them bears on whether a bound is true: they decide how soon a search closes its gap, and
 * where one that is limited in work ends. The margins for rounding, on which proofs do rest, stand
 * beside the arithmetic that needs them.
 *
 * Work is counted in rough nanoseconds, from the sizes of loops and never from a clock. */
#ifndef WF_SITE_TUNING_H
#define WF_SITE_TUNING_H

/* ---- What counts as work ---- */

/* For each slot that a probe reaches: a cost that is at hand, a cell of a tile, a graph's node,
 * and one that the hierarchy sweeps. */
#define WF_WORK_DIRECT_SLOT 2
#define WF_WORK_GRID_SLOT 8
#define WF_WORK_GRAPH_SLOT 30
#define WF_WORK_RANK_SLOT 8

/* What a loop costs beside its main part, in units of that part. */
#define WF_WORK_TERMS_OVERHEAD 4   /* landmarks, when each farm's best bound is chosen */
#define WF_WORK_CUT_OVERHEAD 2     /* terms, when a cut is applied */
#define WF_WORK_COLUMN_OVERHEAD 10 /* entries, when a column's gain is summed */
#define WF_WORK_ROWS_OVERHEAD 10.0 /* primal-dual steps, to build and sort the rows */

#define WF_WORK_CUT_TERM 0.5      /* a term of a cut at one candidate, in vector code */
#define WF_WORK_SWAP_FARM 4       /* a farm, when interchange assigns them all */
#define WF_WORK_SWAP_ENTRY 2      /* an entry of a column that interchange reads */
#define WF_WORK_CLUSTER_MEMBER 10 /* a farm, when clusters are split */

/* With capacities. */
#define WF_WORK_PACKED_ENTRY 8 /* an entry of a column, when its knapsack is solved */
#define WF_WORK_VOLUME_TERM 3  /* an entry of the core, and a farm, in a step of the multipliers */
#define WF_WORK_VOLUME_ROW 20
#define WF_WORK_OPTION 10            /* a farm's option, when it is listed or priced */
#define WF_WORK_CHAIN_EXIT 8         /* a pair of barns, in the search for a chain */
#define WF_WORK_TRANSFER_REMOVED 100 /* from a heap */
#define WF_WORK_MOVE 60              /* an option in a sweep of annealing */

/* ---- When a search ends by default (solve.c) ---- */

#define WF_DEFAULT_GAP 0.001

/* The limit for the p-median and for covering is a fixed amount, an amount for each pair of a farm
 * and a candidate up to a ceiling, and some passes of a field for each farm. More narrows the gap
 * of a hard problem and makes it wait longer; an easy one never gets there. */
#define WF_MEDIAN_BASE_WORK 3e8
#define WF_MEDIAN_PAIR_WORK 100
#define WF_MEDIAN_MOST_PAIR_WORK 1e10
#define WF_MEDIAN_PASSES 6

/* Capacities take so many times that. A stand-in with them gets no more, as its branching is slow.
 */
#define WF_CAPACITY_WORK 3

/* The p-center solves dozens of covering problems, on a few critical farms for each barn. */
#define WF_CENTER_BASE_WORK 1e10
#define WF_CENTER_FIELDS_PER_BARN 500

/* The last 0.1% of a small problem is often cheap, so it may spend this much on a proof: an amount
 * for each pair of a farm and a candidate, within limits. */
#define WF_PROOF_PAIR_WORK 100
#define WF_PROOF_LEAST_WORK 3e7
#define WF_PROOF_MOST_WORK 1e9

/* Up to so many such pairs, the p-center is small: its bisection is then as a rule quicker than a
 * local search. */
#define WF_SMALL_CENTER_PAIRS 1e7

/* A farm's field, and so a column, is expected to span this many barns' catchments. */
#define WF_CATCHMENTS_SPANNED 2

/* ---- Dense farms (solve.c, dense/) ---- */

/* Farms are dense when one field for each would take more than this work, unless they are so few
 * that a sample would leave each barn only a handful. So many fields show what one takes. */
#define WF_AFFORDABLE_PASS_WORK 2e10
#define WF_AFFORDABLE_FARMS 2000
#define WF_AFFORDABLE_FARMS_PER_BARN 10
#define WF_SAMPLED_FARMS 16

/* The sample is this part of the affordable farms, up to a ceiling. It only has to find the right
 * neighbourhoods, as the clusters go on from its answer. */
#define WF_SAMPLE_DIVISOR 2
#define WF_SAMPLE_FARMS 500
#define WF_SAMPLE_FARMS_PER_BARN 100
#define WF_SAMPLE_GAP 0.002

/* There are at first as many clusters as farms are affordable, up to a ceiling. Three times as many
 * halve the gap on real ground, and take twice as long. Below the least size, the farms themselves
 * are no slower. */
#define WF_DENSE_CLUSTERS 11000
#define WF_DENSE_CLUSTERS_PER_BARN 100
#define WF_CLUSTER_GROWTH 3
#define WF_LEAST_CLUSTER_SIZE 3

/* Each random siting splits this share of the clusters, at this share of the way from their least
 * cost to their mean. A smaller share takes more fields, and fits no one siting too closely. It
 * ends after so many sitings that find too little to split. */
#define WF_SPLIT_SHARE 0.03
#define WF_SPLIT_POINT 0.9
#define WF_IDLE_SPLITS 8

/* Clusters are solved to this gap, or to this share of what they themselves are seen to lose. */
#define WF_CLUSTER_GAP 0.001
#define WF_SHARE_OF_SHORTFALL 0.15

/* ---- Probes and threads: these change no answer ---- */

/* Past this many look-ups in a patch it is quicker to read it whole. A tile is read by vectors. */
#define WF_GRID_LOOKUPS 4
#define WF_OTHER_LOOKUPS 64

/* The size of one thread's task. Larger ones are handed out less often, and balance worse. */
#define WF_MARKING_TASK_PATCHES 16
#define WF_SURFACE_TASK_PATCHES 64
#define WF_GAIN_TASK_ENTRIES 100000

/* With fewer entries than this in the core, a step with capacities is too short to share out. */
#define WF_VOLUME_THREAD_TERMS 50000

/* Farms measured between two transpositions into the columns. Their rows are held meanwhile. */
#define WF_ROWS_IN_BATCH 256

/* A row of up to this many entries is sorted by insertion alone. */
#define WF_SHORT_ROW 4

/* ---- One barn by landmarks (single/landmarks.c, candidates.c, kmeans.c) ---- */

/* Landmarks take at least about this many fields, so up to here each farm gets its own. */
#define WF_FEW_FARMS 24

/* Cuts between two fields. They stop sooner once the next would close no more than this share of
 * what the least bound lacks. A cut is far cheaper than a field, but helps less each time. */
#define WF_MOST_CUTS 30
#define WF_USEFUL_CUT 0.3

/* A chunk of candidates is spared a cut that closes less than this share at its weakest bound. */
#define WF_USEFUL_CHUNK_CUT 0.1

/* What a bound lacks is reckoned up to this multiple of it, as an early incumbent may be poor. */
#define WF_BOUND_GROWTH 2

/* The central candidate is sought with so many landmarks as coordinates, among those whose bound is
 * at least this share as far below the cutoff as the least. */
#define WF_CENTRAL_AXES 8
#define WF_CENTRAL_PROMISE 0.4

/* The search has stalled if so many rounds of landmarks leave this share of the area alive. Only
 * then does it pay for the dozen or more fields of clusters. */
#define WF_LANDMARK_ROUNDS 3
#define WF_STALLED_AREA 0.4

/* Blocks are split early if their size explains more than this share of the gap. */
#define WF_COARSE_SHARE 0.5

/* Clusters at the first stall, and more at each later one. Smaller clusters bound their farms more
 * tightly, and each takes a field. A cluster's number must fit in a byte. */
#define WF_FIRST_CLUSTERS 14
#define WF_MORE_CLUSTERS 5
#define WF_MOST_CLUSTERS 64

/* With few candidates left it is cheaper to try each than to measure enough clusters to help. */
#define WF_CANDIDATES_PER_CLUSTER 4
#define WF_FEWEST_CLUSTERS 12

/* A cluster's field goes on past the incumbent by this share of the cost to the furthest
 * candidate. A shorter field is cheaper, and bounds the far candidates less well. */
#define WF_CLUSTER_OVERRUN 0.8

/* The landmarks by which k-means compares farms, and its passes. Both cost time for each farm. */
#define WF_CLUSTER_FEATURES 12
#define WF_KMEANS_PASSES 5

/* Blocks are split while that leaves no more than this many. Finer ones have tighter bounds, and
 * make each cut and each landmark larger. */
#define WF_MOST_BLOCKS 65536

/* Landmarks are kept up to a count, and up to a number of values in all (128 MB of them) beside a
 * few that always fit. One that is dropped gives no further cuts. */
#define WF_MOST_LANDMARKS 400
#define WF_LANDMARK_VALUES ((size_t)1 << 24)
#define WF_LANDMARKS_ALWAYS_KEPT 16

/* ---- One barn on a point set (single/tangents.c) ---- */

/* Regions examined at once. More can use more threads, and prune with an older incumbent. It is
 * the same for any number of threads, and so then is the answer. */
#define WF_REGIONS_AT_ONCE 16

/* A region is split if its plane leaves more than this share of its candidates. */
#define WF_STALLED_REGION 0.75

/* ---- The first master problem (median/initial.c) ---- */

/* The budget of columns is what gives about this many entries, within limits for each barn. A
 * larger master needs fewer rounds of pricing, and is slower to fill and to solve. */
#define WF_MASTER_ENTRIES 1.2e6
#define WF_FEWEST_COLUMNS_PER_BARN 40
#define WF_MOST_COLUMNS_PER_BARN 1500
#define WF_COLUMN_BASE_SIZE 30 /* in entries: what even an empty column costs */

/* Where the number of barns is free, it is raised until that has failed to pay so many times. */
#define WF_UNPAID_ADDITIONS 2

/* Random sitings that show what cost each farm can expect. Each takes a field over the map. */
#define WF_RANDOM_SITINGS 12

/* A farm's costs in those are clipped at this multiple of the one that a third of them exceed, so
 * that the sitings that missed its part of the map do not swell its radius. */
#define WF_OUTLIER_FACTOR 2
#define WF_OUTLIER_RANK_DIVISOR 3

/* A first radius lies this many deviations past the mean cost, and first widens by so many. Narrow
 * radii keep the master sparse, but each widening repeats a field. */
#define WF_FIRST_RADIUS 0.6
#define WF_FIRST_WIDENING 0.7
#define WF_WIDENING_GROWTH 2 /* so that a farm needs few widenings however far it must go */

/* No farm's deviation is below this share of the mean one, or its multiplier could hardly move. */
#define WF_LEAST_DEVIATION 0.25

/* Under covering a multiplier lies between 0 and the farm's weight, and starts at this share. */
#define WF_FIRST_COVER_MULTIPLIER 0.5

/* A range shares one master among at most so many numbers of barns. More share more fields, but all
 * then have the wide radii of the fewest barns. */
#define WF_SOLVED_TOGETHER 16

/* ---- Column generation (median/column_generation.c, master.c) ---- */

/* All eligible slots become columns, which ends pricing, once they fit in so many budgets: at the
 * start, after a round of pricing, and after pricing has ceased to help. */
#define WF_BUDGETS_AT_START 2
#define WF_BUDGETS_WHILE_PRICING 4
#define WF_BUDGETS_AT_END 16

/* Pricing has ceased to help when the missing columns explain no more than this share of the gap,
 * or after so many rounds. Each round takes a field for each farm. */
#define WF_TAILING_OFF 0.1
#define WF_MOST_PRICINGS 30

/* A round adds at most this part of the budget. With many farms for each barn it also adds at most
 * one column for so many farms, so that they can be filled by fields of their own. */
#define WF_ENTERING_DIVISOR 2
#define WF_MANY_FARMS_PER_BARN 40
#define WF_FARMS_PER_ENTERING 6

/* And at most so many for each barn, since they crowd around a few places for each. */
#define WF_ENTERING_PER_BARN 30

/* The branches that a problem may have while pricing goes on, and how many one pass of fields
 * prices. Each adds to the work of that pass, and holds a number for each slot. */
#define WF_MOST_BRANCHES 16
#define WF_BRANCHES_AT_ONCE 32

/* A branch is split if its relaxation uses up more than this share of the target gap, or of a least
 * one. The rest is for the slots that the master lacks. */
#define WF_USABLE_LEEWAY 0.8
#define WF_LEAST_LEEWAY 5e-4

/* The best slots are neighbours, so a patch may give only this multiple of an even share. */
#define WF_PATCH_QUOTA 8

/* A field out of a site costs at least this many out of farms, as it spans the widest radius. So
 * many of each are measured before many columns are filled. */
#define WF_SITE_FIELD_COST 2
#define WF_SAMPLED_FIELDS 6

/* To fill a column again costs about as much as to widen so many farms. */
#define WF_REFILL_COST 8

/* The master is first solved roughly, to this relative tolerance or for so many rounds, since the
 * rounding of that shows cheaply which radii are too narrow. */
#define WF_ROUGH_TOLERANCE 0.005
#define WF_ROUGH_ROUNDS 12

/* Then to a share of the target gap, but no closer than a floor, below which branching is left to
 * go on. For the impatience, see wf_effort. */
#define WF_FINE_SHARE_OF_GAP 0.1
#define WF_FINE_TOLERANCE 1e-4
#define WF_FINE_ROUNDS 40
#define WF_ROOT_IMPATIENCE 0.2

/* ---- The Lagrangian relaxation (median/lagrangian.c, primal_dual.c) ---- */

/* Primal-dual steps in a first round; each later round has one more. Longer rounds spread the cost
 * of checking all columns, and stay longer with a core that may lack some. */
#define WF_ROOT_STEPS 20
#define WF_NODE_STEPS 28

/* A round admits this many columns to the core. More shorten the search and slow each step. */
#define WF_ENTRANTS 30
#define WF_ENTRANTS_PER_BARN 3

/* The few best always enter. Another needs this share of its gain from farms that fewer than so
 * many better entrants gain from, which keeps out crowds of neighbours. */
#define WF_SURE_ENTRANTS 4
#define WF_FRESH_GAIN 0.2
#define WF_CLAIMS_PER_FARM 2

/* A multiplier's scale is at least this share of it, so that it can go far in a few rounds. */
#define WF_SCALE_OF_MULTIPLIER 0.2

/* A group's scale, as a share of the summed scales of the farms that an average barn serves. */
#define WF_GROUP_SCALE 0.3

/* A radius holds the bound back if this share of its farm is unserved and its multiplier is within
 * this share of a scale of its cap. */
#define WF_UNSERVED_SHARE 1e-3
#define WF_NEAR_CAP 1e-3

/* Radii widen, which takes fields, once they hide this share of the relaxation's own gap. */
#define WF_HIDDEN_SHARE 0.3

/* The ratio of the multipliers' steps to the shares': at first, its limits, and the most by which
 * one round changes it. The limits keep one odd round from freezing either side. */
#define WF_FIRST_BALANCE 0.1
#define WF_LEAST_BALANCE 0.001
#define WF_MOST_BALANCE 1
#define WF_BALANCE_CHANGE 2.0

/* A share moves in proportion to its size plus this. Less lets a new column grow more slowly, and
 * more lets idle columns shorten the multipliers' steps. */
#define WF_IDLE_MOBILITY 0.1

/* Step sizes allow for the entries up to this share of a scale past a multiplier. */
#define WF_STEP_LOOKAHEAD 0.05

/* The projection of the shares ends at this relative error in their sum, or after so many tries. */
#define WF_PROJECTION_TOLERANCE 1e-12
#define WF_PROJECTION_TRIES 100

/* Likewise the search for the rate at which a quota spares farms. */
#define WF_RATE_TOLERANCE 1e-6
#define WF_RATE_TRIES 20

/* ---- Interchange (median/swaps.c) ---- */

/* Shaking ends after this many shakes in a row have failed. More find better sitings, slowly. */
#define WF_SHAKES 10
#define WF_SHAKES_PER_BARN 2

/* The most barns that one shake moves. A descent undoes too few, and too many lose what was won. */
#define WF_SHAKE_MOVES 4

/* Shakes draw from the columns with a share, and from so many more for each barn. */
#define WF_SPARE_COLUMNS_PER_BARN 2

/* On a large master, shaking gets no more work than a few rounds of the relaxation. */
#define WF_SHAKE_BASE_WORK 1e8
#define WF_SHAKE_ENTRY_WORK 30

/* ---- Branch and bound (median/branch_and_bound.c, branching.c) ---- */

/* The effort at a node; see wf_effort. Less makes nodes cheaper and more numerous. */
#define WF_NODE_ROUNDS 6
#define WF_NODE_IMPATIENCE 3

/* Best first raises the bound soonest. Past this much in open nodes, depth first takes over. */
#define WF_OPEN_BYTES ((size_t)32 << 20)
#define WF_OPEN_NODES 4096

/* The pivots whose groups are compared. Each takes a pass over the columns that have a share. */
#define WF_PIVOTS_TRIED 24

/* A group's edge lies this far from the nearest share outside it toward the furthest inside.
 * Closing a larger group changes more, but demanding a barn in it changes less. */
#define WF_GROUP_EDGE 0.5

/* A share or a number of barns this near a whole one is not worth splitting on. */
#define WF_NEARLY_WHOLE 0.05

/* ---- The relaxation with capacities (capacity/volume.c, knapsack.c; median/pricing.c) ---- */

/* A multiplier's scale gains this share of what it would be if loads were weights. */
#define WF_SCALE_OF_LOAD 0.2

/* Pricing adds up gains at so many prices of room, or at as many as make this many values (64 MB).
 * More bound each slot's gain more closely, and each takes a pass over every field. */
#define WF_LOAD_PRICES 12
#define WF_PRICED_VALUES ((size_t)1 << 23)

/* A knapsack that takes more steps than this settles for its bound. */
#define WF_KNAPSACK_STEPS 500

/* Up to so many variables are all in the core. A step then cannot overlook any. */
#define WF_WHOLE_CORE 200

/* Steps in a round at the root and at a node. See WF_ROOT_STEPS. */
#define WF_VOLUME_ROOT_STEPS 50
#define WF_VOLUME_NODE_STEPS 30

/* A multiplier rises by at most this share of its scale in a round. Less leaves out more entries.
 */
#define WF_VOLUME_REACH 0.5

/* The limits of a subgradient's share in the direction. Small ones smooth its zigzag, and large
 * ones follow a turn sooner. */
#define WF_LEAST_BLEND 0.03
#define WF_MOST_BLEND 0.3

/* The share of the gap that a step aims to close: at least at a node's start, and its limits. It
 * grows after a good step, and shrinks after so many bad ones in a row. */
#define WF_VOLUME_FIRST 0.1
#define WF_VOLUME_SHORTEST 1e-5
#define WF_VOLUME_LONGEST 2
#define WF_VOLUME_GROWTH 1.2
#define WF_VOLUME_SHRINK 0.7
#define WF_VOLUME_PATIENCE 8

/* The gap counts as at least this share of the loss, or steps would stop short of the cutoff. But
 * it counts as at most so many times itself, or they would never settle on a proof. */
#define WF_VOLUME_LEAST_GAP 0.002
#define WF_VOLUME_OVERSHOOT 5

/* Another round is expected to gain as much as the last, and this share of a step's aim. */
#define WF_VOLUME_HOPE 0.2

/* An average share below this counts as none, so that its column can leave the core. */
#define WF_VOLUME_LEAST_SHARE 0.002

/* ---- Sitings with capacities (capacity/transport.c, annealing.c, relocation.c) ---- */

/* Only ties and rounding reach this limit on the transportation problem. */
#define WF_CHAINS_PER_FARM 8

/* While rounding overfills a barn, the room that is held back from it grows by this factor and by
 * the excess, for at most so many rounds. Faster growth wastes more room. */
#define WF_MARGIN_GROWTH 1.5
#define WF_MARGIN_ROUNDS 40

/* The options in play for each barn, and those among which a move looks for one to follow it. More
 * allow closer fits, and take longer. */
#define WF_OPTIONS_IN_PLAY 30
#define WF_FOLLOWERS 8

/* A barn's penalty starts this many usual prices above its own price. It grows after a sweep that
 * leaves it overfilled, and falls back toward its price after one that leaves none so. */
#define WF_FIRST_PENALTY 1
#define WF_PENALTY_GROWTH 1.3
#define WF_PENALTY_DECAY 0.8

/* The most that the first threshold is, in usual prices of a farm's load. Each try draws its own,
 * as a high one forgets more of the start, and a low one keeps close fits. */
#define WF_FIRST_THRESHOLD 0.25

/* Sweeps for any barns that may win, and for those that then miss by less than this share of what
 * their bound allowed. So many more may follow while nothing fits. */
#define WF_BRIEF_SWEEPS 10
#define WF_LONG_SWEEPS 200
#define WF_NEAR_MISS 0.5
#define WF_FITTING_SWEEPS 20

/* The barns of the answer get so many more such tries. Each takes a few milliseconds. */
#define WF_LAST_FITTINGS 30

/* The choices of barns that are known to have had their sweeps. */
#define WF_SITINGS_REMEMBERED 4096

/* Moves are weighed for the columns that hold this many entries, and so many are solved. Their
 * promises are only bounds, so the best is not always first. */
#define WF_RELOCATION_ENTRIES 200000
#define WF_MOVES_TRIED 12

/* A move must lower the bound by this share, which is above the rounding of its prices. */
#define WF_RELOCATION_PROGRESS 1e-9

/* As WF_SHAKE_MOVES and the work for shaking. */
#define WF_RELOCATION_SHAKE_MOVES 2
#define WF_RELOCATION_BASE_WORK 2e6
#define WF_RELOCATION_ENTRY_WORK 2000

/* ---- Covering and the p-center (cover/) ---- */

/* Past this work for each entry, columns cost less to keep than to check for dominance. */
#define WF_DOMINANCE_ENTRY_WORK 100

/* Past so many farms, the fewest barns are sought for the critical ones alone. Fewer are quicker
 * to solve once than in rounds. */
#define WF_FARMS_COVERED_AT_ONCE 2000

/* A round makes so many farms critical for each barn, and none within this share of the radius of
 * another. More save rounds, and make each covering problem larger. */
#define WF_CRITICAL_PER_BARN 2
#define WF_CRITICAL_SPACING 0.7

/* Radii near the optimum are the hardest to decide, so one step of the bisection, or one round
 * for the fewest barns, may add only this share to the work so far, or a least amount. */
#define WF_STEP_WORK_SHARE 0.5
#define WF_STEP_LEAST_WORK 3e8

/* A step goes at most this share of the way across the gap. Its stride shrinks when it ends
 * undecided, and recovers when it is decided. */
#define WF_LONGEST_STRIDE 0.5
#define WF_STRIDE_SHRINK 0.5
#define WF_STRIDE_GROWTH 1.2

/* Below this gap a step tries the very radius whose failure would finish the search. */
#define WF_FINAL_STEP_GAP 0.004

/* ---- Local search for the p-center (cover/strain.c) ---- */

/* The moves for each barn in a stage of the first search. Each later search has twice as many. Four
 * times as many lower the worst cost by about 2%. */
#define WF_EASING_MOVES 8

/* Moves that are measured together. More can use more threads, and go stale sooner. It is the same
 * for any number of threads, and so then is the answer. */
#define WF_MOVES_AT_ONCE 8

/* The power of the strain runs from 8 to 128. A low one spreads the barns, and a high one is
 * nearer the worst cost itself. */
#define WF_FIRST_DOUBLINGS 3
#define WF_STAGES_PER_DOUBLING 2
#define WF_STRAIN_STAGES 10

/* A cost below this share of the worst counts as that, so that no power of it is subnormal. */
#define WF_LEAST_STRAINED 0.1

/* A site's field goes to this multiple of the worst cost, and a farm past all of them has so many
 * times the strain at that edge. Shorter fields are cheaper, and allow fewer moves. */
#define WF_STRAIN_REACH 1.08
#define WF_STRANDED_STRAIN 1e4

/* The share of moves that are jumps. They mend the layout, where nudges only polish it. */
#define WF_JUMP_SHARE 0.3

/* The length of a nudge over the worst cost, at first. These rates keep about a third successful.
 */
#define WF_FIRST_NUDGE 0.25
#define WF_NUDGE_GROWTH 1.08
#define WF_NUDGE_SHRINK 0.97

/* A move may add this share of a barn's mean strain, and less in each later stage. */
#define WF_STRAIN_TEMPERATURE 0.7
#define WF_COOLING 0.65

#endif
