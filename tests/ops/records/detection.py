from paddle.vision import ops
from spec import Case, Data, Record, X, ints


def int32(elements):
    return Data(elements, "int32")


BOXES = Data(
    [
        [0, 0, 4, 4],
        [0.5, 0.25, 4.5, 4],
        [3, 3, 7, 6.5],
        [1, 0, 5, 5.25],
        [3.5, 2, 7, 6],
        [7.5, 6, 9, 9],
        [2, 2, 2, 2],
    ]
)
SCORES = X(7, low=0, high=1)
LABELS = ints([0, 1, 0, 0, 0, 2, 1])
PRIORS = Data([[0, 0, 1, 1.5], [0.5, 0.25, 2, 1], [1, 0.5, 1.75, 2.5]])
TARGETS = Data([[0.25, 0.5, 1, 2], [0.5, 0, 2.5, 0.75]])
VARIANCES = X(3, 4, low=0.25, high=1)
DECODE = "decode_center_size"

#: Inside the image, across two of its edges, about a pixel wide, and outside.
REGIONS = Data(
    [[0.75, 1.25, 5.5, 4.25], [-2.5, 2, 3.25, 7.5], [2.25, 1.5, 3.75, 3], [9, 8, 12, 11]]
)
#: Finite differences leave integers alone, and boxes have no gradient.
WHOLE_REGIONS = ints([[1, 0, 5, 4], [0, 2, 3, 7]])

THIN_REGIONS = Data([[2.25, 1.5, 2.5, 1.75], [1, 1, 1.5, 4]], "float32")


def pooling(op, channels, *more):
    function = getattr(ops, op)
    return Record(
        op,
        [
            Case(X(2, channels, 5, 6), REGIONS, int32([3, 1]), 2),
            Case(X(3, channels, 5, 6), REGIONS, int32([1, 0, 3]), (1, 4), 0.75),
            Case(X(2, channels, 5, 6), WHOLE_REGIONS, int32([1, 1]), 2).where(grad="both"),
            # Paddle's roi_align widens these to a pixel in its gradient alone.
            Case(X(1, channels, 5, 6), THIN_REGIONS, int32([2]), 2).where(grad="differences"),
            *more,
        ],
        reference=lambda x, boxes, num, size, *rest, **options: function(
            x, boxes.astype(x.dtype), num, size, *rest, **options
        ),
        grad="paddle",
    )


def small(*shape):
    return X(*shape, low=-0.5, high=0.5)


ANCHORS = [4, 6, 10, 8, 16, 20]
#: Of each anchor's shape, and padding.
TRUTH = [
    [[0.25, 0.375, 0.125, 0.25], [0.75, 0.5, 0.5, 0.3125], [0, 0, 0, 0]],
    [[0.5, 0.875, 0.625, 0.75], [0.125, 0.125, 0.375, 0.375], [0.8125, 0.25, 0.1875, 0.1875]],
]
CLASSES = int32([[1, 0, 0], [0, 1, 1]])

CELL_ANCHORS = Data(
    [[[[x, y, x + w, y + h] for w, h in ((6, 5), (4, 9))] for x in (0, 3, 6)] for y in (0, 4)]
)


def proposals(size=((12, 11), (9, 14)), **options):
    scores, variances = X(2, 2, 2, 3, low=0, high=1), X(2, 3, 2, 4, low=0.25, high=1)
    inputs = (scores, small(2, 8, 2, 3), Data(size), CELL_ANCHORS, variances)
    return Case(*inputs, return_rois_num=True, **options)


def matrix(*args, **options):
    boxes = Data([BOXES.elements[:6], BOXES.elements[5::-1]])
    return Case(boxes, X(2, 3, 6, low=0, high=1), *args, **options)


RECORDS = [
    Record(
        "nms",
        [
            Case(BOXES),
            Case(BOXES, 0.625),
            Case(BOXES, 0.25, SCORES),
            Case(BOXES, 0.25, SCORES, LABELS, [0, 1, 2]),
            Case(BOXES, 0.25, SCORES, LABELS, [1, 0, 5], 3),
            # Paddle ignores top_k without categories.
            Case(BOXES, 0.25, SCORES, top_k=2).where(
                reference=lambda *args, top_k: ops.nms(*args)[:top_k]
            ),
        ],
        grad=None,
    ),
    Record(
        "matrix_nms",
        [
            matrix(0.125, 0.25, -1, -1),
            matrix(0.25, 0.125, 3, 5, background_label=-1, normalized=False, return_index=True),
            matrix(0.125, 0.25, 4, -1, True, 1.5, 1, return_rois_num=False),
            matrix(2, 0, -1, -1, return_index=True),
        ],
        grad=None,
    ),
    pooling(
        "roi_align",
        2,
        Case(X(1, 2, 5, 6), REGIONS, int32([4]), (2, 3), sampling_ratio=2),
        Case(X(1, 2, 5, 6), REGIONS, int32([4]), 2, 0.5, aligned=False),
    ),
    pooling("roi_pool", 2),
    pooling("psroi_pool", 8),
    Record(
        "box_coder",
        [
            Case(PRIORS, VARIANCES, TARGETS),
            Case(PRIORS, [0.125, 0.125, 0.25, 0.5], TARGETS, box_normalized=False),
            Case(PRIORS, VARIANCES, small(2, 3, 4), DECODE),
            Case(PRIORS, VARIANCES, small(3, 2, 4), DECODE, False, 1),
            # In float64, Paddle decodes garbage from a list of variances.
            Case(PRIORS, [0.125, 0.125, 0.25, 0.5], small(3, 2, 4), DECODE, axis=1).where(
                dtypes=("float32",)
            ),
        ],
        grad="differences",
    ),
    Record(
        "prior_box",
        [
            Case(X(1, 1, 2, 3), X(1, 1, 6, 12), [2]),
            Case(X(1, 1, 2, 1), X(1, 1, 6, 4), [2, 3], [4, 6], [2, 0.5, 3], flip=True, clip=True),
            Case(
                *(X(1, 1, 1, 2), X(1, 1, 4, 8), [2], [5], [1, 2], [0.5, 0.5, 1, 2]),
                steps=[3, 2],
                offset=0.25,
                min_max_aspect_ratios_order=True,
            ),
        ],
        grad=None,
        partly_float32=True,
    ),
    Record(
        "deform_conv2d",
        [
            Case(X(2, 2, 4, 3), X(2, 8, 3, 2, low=-2, high=2), X(3, 2, 2, 2)),
            Case(
                *(X(1, 4, 4, 5), X(1, 16, 3, 3, low=-2, high=2), small(2, 2, 2, 2), X(2)),
                *([2, 1], [1, 0], [1, 2], 2, 2, X(1, 8, 3, 3, low=0, high=1)),
            ),
            # Training starts from offsets of 0, where the gradient is one-sided.
            Case(X(1, 1, 2, 2), Data([[[[0] * 2] * 2] * 18]), X(1, 1, 3, 3), padding=1).where(
                grad="paddle"
            ),
        ],
    ),
    Record(
        "yolo_box",
        [
            Case(small(2, 14, 2, 3), int32([[20, 30], [16, 12]]), ANCHORS[:4], 2, 0.5, 8),
            Case(small(1, 6, 3, 2), int32([[9, 7]]), [4, 6], 1, 0.125, 4, False, scale_x_y=1.25),
            Case(
                *(small(1, 16, 2, 2), int32([[20, 30]]), ANCHORS[2:], 2, 0.4375, 8),
                iou_aware=True,
                iou_aware_factor=0.25,
            ),
        ],
        grad="differences",
    ),
    Record(
        "yolo_loss",
        [
            Case(X(2, 14, 3, 3, low=-1, high=1), Data(TRUTH), CLASSES, ANCHORS, [0, 1], 2, 0.25, 8),
            Case(
                *(X(2, 14, 3, 3, low=-1, high=1), Data(TRUTH), CLASSES, ANCHORS, [2, 1], 2, 0.5, 8),
                gt_score=X(2, 3, low=0.25, high=1),
                use_label_smooth=False,
                scale_x_y=1.25,
            ),
            Case(X(2, 7, 3, 3), Data(TRUTH, "float32"), CLASSES, ANCHORS, [1], 2, 0.25, 8).where(
                reference=lambda x, truth, *rest: ops.yolo_loss(x, truth.astype(x.dtype), *rest),
                grad="both",
            ),
        ],
        grad="paddle",
    ),
    Record(
        "generate_proposals",
        [
            proposals(),
            proposals(pre_nms_top_n=8, post_nms_top_n=3, nms_thresh=0.25, min_size=4),
            proposals(nms_thresh=0.75, eta=0.75, pixel_offset=True),
            proposals(((12, 11), (2, 2)), nms_thresh=0, min_size=3),
        ],
        grad=None,
    ),
    Record(
        "distribute_fpn_proposals",
        [
            Case(BOXES, 2, 5, 4, 4, rois_num=int32([4, 3])),
            Case(BOXES, 1, 3, 2, 5, True, int32([2, 0, 5])),
        ],
        grad=None,
    ),
]
