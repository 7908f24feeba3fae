from spec import REALS, Case, Data, Record, X


def resized(*shape, **options):
    """Paddle works out the weights in float32, whatever the dtype."""
    return Case(X(*shape), **options).where(conditioning=2, partly_float32=True)


def points(*shape):
    return X(*shape, low=-2, high=2)


RECORDS = [
    Record(
        "interpolate",
        [
            Case(X(1, 2, 2, 3), scale_factor=2).where(dtypes=REALS),
            Case(X(1, 5, 10, 2), scale_factor=[1.5, 0.7], data_format="NHWC"),
            Case(X(1, 1, 2, 3, 4), [3, 2, 7]),
            Case(X(1, 2, 7, 4), [2, 3], mode="area"),
            resized(2, 2, 4, size=[7], mode="linear"),
            resized(1, 2, 3, 5, scale_factor=1.5, mode="bilinear"),
            resized(1, 1, 3, 5, scale_factor=1.5, mode="bilinear", recompute_scale_factor=True),
            resized(1, 1, 3, 5, size=[4, 3], mode="BILINEAR", align_corners=True),
            resized(1, 1, 3, 4, size=[5, 7], mode="bilinear", align_mode=1),
            resized(1, 1, 2, 3, 2, size=[3, 2, 4], mode="trilinear"),
            resized(1, 1, 3, 5, size=[5, 3], mode="bicubic"),
            resized(1, 1, 3, 4, size=[4, 6], mode="bicubic", align_corners=True),
            resized(1, 1, 3, 9, size=[4, 4], mode="bilinear", antialias=True),
            resized(1, 1, 7, 5, size=[2, 6], mode="bicubic", antialias=True),
            # Paddle takes the first element for a single output, and not the centre.
            Case(X(1, 2, 2), [1], mode="linear").where(
                reference=lambda x, *_, **__: x.mean(-1, True)
            ),
            Case(Data([[[[0, 10, 255, 255]]]], "uint8"), [1, 8], mode="bilinear"),
        ],
    ),
    Record(
        "pad",
        [
            Case(X(1, 2, 2, 3), [1, 0, 2, 1], value=1.5),
            Case(X(2, 3), [1, 0, 0, 2]).where(dtypes=REALS),
            Case(X(2, 3), [1, 0, 0, 2], pad_from_left_axis=False),
            Case(X(1, 2, 2, 3), [1, 2]),
            Case(X(1, 2, 4), [-1, 2]),
            Case(X(1, 3, 4, 2), [3, 1, 0, 2], "reflect", data_format="NHWC"),
            Case(X(1, 1, 2, 2, 2), [1, 0, 0, 2, 1, 1], "replicate"),
            Case(X(1, 2, 3), [4, 5], "circular"),
        ],
    ),
    Record("zeropad2d", [Case(X(1, 2, 2, 2), [1, 0, 2, 1], "NHWC")]),
    Record(
        "affine_grid",
        [Case(X(2, 2, 3), [2, 1, 3, 2]), Case(X(1, 3, 4), [1, 1, 2, 1, 4], False)],
    ),
    Record(
        "grid_sample",
        [
            *(
                Case(X(2, 2, 3, 2), points(2, 2, 3, 2), mode, padding, aligned)
                for mode in ("bilinear", "nearest")
                for padding in ("zeros", "border", "reflection")
                for aligned in (True, False)
            ),
            Case(X(1, 2, 2, 3, 2), points(1, 2, 2, 2, 3), padding_mode="border"),
        ],
        conditioning=2,
    ),
]
