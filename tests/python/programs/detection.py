import paddle
from paddle.vision import ops


def show(*tensors):
    for x in tensors:
        print(x.shape, x.dtype, round(float(x.astype("float64").abs().sum()), 2))


paddle.seed(1)
x = paddle.randn([2, 8, 6, 6])
boxes = paddle.to_tensor([[0, 0, 4, 4], [0.5, 0, 4, 4.5], [2, 3, 10, 11]])
counts = paddle.to_tensor([2, 1], "int32")

for layer in (ops.RoIAlign(2, 0.5), ops.RoIPool((2, 3)), ops.PSRoIPool(2, spatial_scale=0.5)):
    print(layer)
    show(layer(x, boxes, counts))
show(ops.RoIAlign(2)(x, boxes, counts, aligned=False))

deform = ops.DeformConv2D(8, 2, 3, stride=2, padding=1, deformable_groups=2, groups=2)
print(deform, [(p.name, p.shape) for p in deform.parameters()])
offset, mask = paddle.randn([2, 36, 3, 3]), paddle.rand([2, 18, 3, 3])
x.stop_gradient = offset.stop_gradient = mask.stop_gradient = False
y = deform(x, offset, mask)
y.sum().backward()
show(y, x.grad, offset.grad, mask.grad, deform.weight.grad, deform.bias.grad)
print(ops.DeformConv2D(1, 1, 1, bias_attr=False).bias)

for block in (
    ops.ConvNormActivation(8, 2, dilation=2),
    ops.ConvNormActivation(8, 2, 1, norm_layer=None, activation_layer=None),
):
    print(block, list(block.state_dict()))
    show(block(x))

print(ops.nms(boxes, 0.5, paddle.to_tensor([0.2, 0.9, 0.4])))
levels, restore, per_image = ops.distribute_fpn_proposals(boxes, 2, 4, 3, 8, rois_num=counts)
print([level.shape for level in levels], restore.tolist(), [n.tolist() for n in per_image])
rows, found, index = ops.matrix_nms(boxes[None], paddle.rand([1, 2, 3]), 0.1, 0.1, -1, -1)
show(rows, found)
print(index)
show(*ops.prior_box(x, paddle.zeros([2, 3, 24, 24]), 4, aspect_ratios=2, flip=True))
