import paddle

paddle.seed(3)
potentials, transitions = paddle.randn([4, 6, 5]), paddle.randn([5, 5])
for lengths in ([5, 1, 3, 4], [6, 6, 6, 6], [1, 1, 1, 1]):
    for has_ends in (False, True):
        decoder = paddle.text.ViterbiDecoder(transitions, has_ends)
        scores, paths = decoder(potentials, paddle.to_tensor(lengths))
        print([round(score, 4) for score in scores.tolist()], paths.tolist(), paths.dtype)
