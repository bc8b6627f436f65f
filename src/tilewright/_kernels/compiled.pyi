from tilewright._kernels.cheapest.sweep import sweep_slice as sweep_slice
from tilewright._kernels.cheapest.sweep import walk_back as walk_back
from tilewright._kernels.memo.counts import pull as pull
from tilewright._kernels.memo.counts import push as push
from tilewright._kernels.memo.counts import trace as trace
from tilewright._kernels.memo.nodes import expand as expand
from tilewright._kernels.memo.nodes import merge as merge
from tilewright._kernels.memo.nodes import rehash as rehash
from tilewright._kernels.memo.nodes import sort_edges as sort_edges
from tilewright._kernels.memo.order import grow_order as grow_order
from tilewright._kernels.memo.stage import prepare as prepare
from tilewright._kernels.polyforms.canon import label_masks as label_masks
from tilewright._kernels.polyforms.counting import count_fixed as count_fixed
from tilewright._kernels.polyforms.counting import count_symmetric as count_symmetric
from tilewright._kernels.polyforms.listing import visit_shapes as visit_shapes
from tilewright._kernels.reasoning.blocking import block_slice as block_slice
from tilewright._kernels.reasoning.modular import eliminate_slice as eliminate_slice
from tilewright._kernels.search.bounding import bound_root as bound_root
from tilewright._kernels.search.bounding import bound_slice as bound_slice
from tilewright._kernels.search.dive import dive_slice as dive_slice
from tilewright._kernels.search.driver import index_entries as index_entries
from tilewright._kernels.search.driver import run_slice as run_slice
from tilewright._kernels.search.probe import probe_slice as probe_slice
from tilewright._kernels.search.retrace import retrace as retrace
from tilewright._kernels.symmetry.labeling import label_slice as label_slice
from tilewright._kernels.tuples import fill_with_tuples as fill_with_tuples

TIER: str
