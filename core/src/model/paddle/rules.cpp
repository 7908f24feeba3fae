// How each of Paddle's ops is said in ONNX's operators, or where it cannot be, in Sampan's ops.
#include "model/paddle/translation.h"
#include "ops/op.h"

namespace sampan::model::paddle {
namespace {

/// The op's name, as ONNX spells it.
std::string same_name(Operation& op) {
  std::string name = op.name;
  name[0] = static_cast<char>(name[0] - 'a' + 'A');
  return name + "(Like($0))";
}

/// Sampan's op of the same name, which takes the inputs and then the attributes.
std::string same_op(Operation& op) {
  std::string formula = op.name + "(";
  for (size_t i = 0; i < std::min<size_t>(op.inputs.size(), 10); ++i)
    formula += sentence({"$", i, ","});
  return formula + "...)";
}

/// Paddle gives one amount for each axis, or both of each in turn. ONNX wants all the first ones
/// and then all the second.
std::string pads(Operation& op, size_t axes) {
  const Attribute* given = op.take("paddings");
  const Ints* amounts = given ? std::get_if<Ints>(given) : nullptr;
  require<NotImplementedError>(amounts && (amounts->size() == axes || amounts->size() == 2 * axes),
                               "", "with these paddings");
  std::string list;
  for (size_t i = 0; i < 2 * axes; ++i)
    list += " " + std::to_string(
                      (*amounts)[amounts->size() == axes ? i % axes : i % axes * 2 + i / axes]);
  return "[" + list.substr(1) + "]";
}

/// The attributes that convolutions and poolings share.
std::string windows(Operation& op) {
  const std::string amounts = pads(op, op.name.find("3d") == std::string::npos ? 2 : 3);
  const std::string rule = op.spell("padding_algorithm");
  return "strides=@strides" + (rule == "SAME"    ? ",auto_pad=SAME_UPPER)"
                               : rule == "VALID" ? ")"
                                                 : ",pads=" + amounts + ")");
}

std::string conv(Operation& op) {
  // With SAME, Paddle drops the dilations.
  const bool dilates = op.spell("padding_algorithm") != "SAME";
  return sentence(
      {"Conv($0,$1,group=@groups,", dilates ? "dilations=@dilations," : "", windows(op)});
}

std::string conv_transpose(Operation& op) {
  return "ConvTranspose($0,$1,group=@groups,dilations=@dilations,output_padding=@output_padding," +
         windows(op);
}

std::string pool(Operation& op) {
  const bool counts_padding = op.spell("exclusive") == "0";
  return sentence({op.spell("pooling_type") == "max" ? "MaxPool("
                   : counts_padding                  ? "AveragePool(count_include_pad=1,"
                                                     : "AveragePool(",
                   "$0,kernel_shape=", op.name == "pool2d" ? "#1" : "@kernel_size",
                   ",ceil_mode=@ceil_mode,", windows(op)});
}

std::string interpolation(Operation& op) {
  const bool is_nearest = op.name == "nearest_interp", aligns = op.spell("align_corners") == "1";
  const bool is_shifted = op.spell("align_mode") == "0" || op.name == "bicubic_interp";
  const std::string height = op.spell("out_h"), width = op.spell("out_w");
  const bool has_scale = !op.spell("scale").empty();
  const bool is_line = op.name == "linear_interp";
  // In the order in which Paddle looks for the size.
  const std::string size = op.spell("$2") != "0"   ? "_,Ints($2)"
                           : op.spell("$1") != "0" ? "_,Ints($1)"
                           : op.spell("$3") != "0"
                               ? (is_line ? "Cast($3,to=1)" : "Expand(Cast($3,to=1),[2])")
                           : has_scale ? "Cast(@scale,to=1)"
                                       : "_,[" + (is_line ? "" : height + " ") + width + "]";
  return sentence({"Resize($0,_,", size, is_line ? ",axes=[2],mode=" : ",axes=[2 3],mode=",
                   is_nearest                    ? "nearest"
                   : op.name == "bicubic_interp" ? "cubic"
                                                 : "linear",
                   ",nearest_mode=", aligns ? "round_prefer_ceil" : "floor",
                   ",coordinate_transformation_mode=",
                   aligns                      ? "align_corners"
                   : is_shifted && !is_nearest ? "half_pixel"
                                               : "asymmetric",
                   ")"});
}

/// Paddle keeps an axis that is not of size 1, and ONNX refuses it.
std::string squeezed(Operation& op) {
  const std::optional<Ints>& axes = op.input(1).known;
  const bool drops_all =
      axes && op.input(0).shape.size() == op.outputs[0].shape.size() + axes->size();
  return drops_all && !axes->empty() ? "Squeeze($0,Ints($1))" : "squeeze($0,$1)";
}

/// A write to a slice goes to the positions that the same slice of them names.
std::string assigned(Operation& op) {
  const size_t first = op.name.starts_with("set_value_with") ? 2 : 1;
  std::string at = "Reshape(Range(Squeeze([0]),Size($0),Squeeze([1])),Shape($0))";
  if (!op.spell("axes").empty()) {
    at = sentence(
        {"Slice(", at, ",Ints($", first, "),Ints($", first + 1, "),@axes,Ints($", first + 2, "))"});
  }
  if (!op.spell("decrease_axes").empty()) at = "Squeeze(" + at + ",@decrease_axes)";
  return sentence({"Reshape(ScatterElements(Reshape($0,[-1]),Reshape(", at,
                   ",[-1]),Reshape(Expand(",
                   first == 2 ? "Like($1)" : "Reshape(Like(@values),@shape)", ",Shape(", at,
                   ")),[-1])),Shape($0))"});
}

/// Paddle inserts the axes one after another, and ONNX all at once.
std::string unsqueezed_in_turn(Operation& op) {
  const std::optional<Ints>& axes = op.input(1).known;
  if (!axes || axes->size() > kMaxRank) return "";
  std::string formula = "$0";
  for (const int64_t axis : *axes) formula = sentence({"Unsqueeze(", formula, ",[", axis, "])"});
  return formula;
}

/// Paddle lists all the matrices and then all the biases, and gives the states as its third output.
std::string recurrence(Operation& op) {
  if (op.inputs.size() < 3 || op.outputs.size() < 3) return "";
  const Names given = op.inputs[2].names;
  for (size_t i = 0; given.size() % 4 == 0 && i < given.size(); ++i)
    op.inputs[2].names[i] = given[i / 4 * 2 + i % 2 + i % 4 / 2 * given.size() / 2];
  for (const std::string& state : op.outputs[2].names) op.outputs[0].names.push_back(state);
  return "rnn($0,$1,$2,@mode,@num_layers,@is_bidirec,1,$3)";
}

#define SAMPAN_ANY_WINDOWS \
  "strides paddings ceil_mode exclusive padding_algorithm data_format=NCHW|NCDHW "
#define SAMPAN_SCALE "Reshape(Like($1),Shape(0))"
#define SAMPAN_PAD3D "Pad($0,Gather(Ints($1),[4 2 0 5 3 1]),@pad_value,[2 3 4],mode="
#define SAMPAN_SLICE "Slice($0,Ints($1),Ints($2),@axes)"

constexpr Rule kRules[] = {
    {"abs acos acosh asin asinh atan atanh ceil cos cosh erf exp floor log reciprocal relu sigmoid "
     "sign sin sinh softsign sqrt tan tanh",
     "", nullptr, same_name},
    {"add_n addmm all any atan2 bitwise_and bitwise_not bitwise_or bitwise_xor "
     "broadcast_tensors celu channel_shuffle diagonal dist dot expm1 fmax fmin grid_sample "
     "hardshrink index_put index_sample isfinite isinf isnan lerp log10 log1p log2 logical_xor "
     "masked_fill masked_select maxout meshgrid mv nonzero one_hot pixel_unshuffle put_along_axis "
     "round scatter scatter_nd_add softshrink stanh thresholded_relu trunc",
     "", nullptr, same_op},
    {"topk kthvalue", "", nullptr, same_op, 2},
    {"argsort", "", "All(sort($0,...),argsort($0,...))", nullptr, 2},
    {"logit", "eps=0", "logit($0)"},
    {"logit", "", nullptr, same_op},
    {"logsigmoid", "", "log_sigmoid($0)"},
    {"tanh_shrink", "", "tanhshrink($0)"},
    {"unfold", "", "unfold_patches($0,...)"},
    {"sequence_mask", "", "sequence_mask($0,$1,@out_dtype)"},
    {"repeat_interleave", "output_size", "repeat_interleave($0,@repeats,@axis)"},
    {"einsum", "", "Einsum($0,equation=@equation)"},
    {"set_value set_value_ set_value_with_tensor set_value_with_tensor_", "none_axes=none", nullptr,
     assigned},
    {"assign share_data_", "", "Identity($0)"},
    {"cast", "dtype", "Identity(Like($0))"},
    {"rsqrt", "", "Reciprocal(Sqrt($0))"},
    {"square", "", "Mul($0,$0)"},
    {"pow", "", "Pow($0,@y)"},
    {"scale", "bias=0 bias_after_scale", "Mul($0," SAMPAN_SCALE ")"},
    {"scale", "bias_after_scale=1", "Add(Mul($0," SAMPAN_SCALE "),@bias)"},
    {"scale", "bias_after_scale=0", "Mul(Add($0,@bias)," SAMPAN_SCALE ")"},
    {"clip", "", "Clip($0," SAMPAN_SCALE ",Reshape(Like($2),Shape(0)))"},
    {"add", "", "Add(Like($0),Like($1))"},
    {"subtract", "", "Sub(Like($0),Like($1))"},
    {"multiply", "", "Mul(Like($0),Like($1))"},
    {"divide", "", "Div(Like($0),Like($1))"},
    {"floor_divide", "", "floor_divide($0,$1)"},
    {"remainder", "", "remainder($0,$1)"},
    {"elementwise_pow", "", "Pow(Like($0),$1)"},
    {"maximum", "", "Max(Like($0),Like($1))"},
    {"minimum", "", "Min(Like($0),Like($1))"},
    {"equal", "", "Equal($0,$1)"},
    {"not_equal", "", "Not(Equal($0,$1))"},
    {"less_than", "", "Less($0,$1)"},
    {"less_equal", "", "LessOrEqual($0,$1)"},
    {"greater_than", "", "Greater($0,$1)"},
    {"greater_equal", "", "GreaterOrEqual($0,$1)"},
    {"logical_and", "", "And(Like($0),Like($1))"},
    {"logical_or", "", "Or(Like($0),Like($1))"},
    {"logical_not", "", "Not(Like($0))"},
    {"where", "", "Where($0,$1,$2)"},

    {"relu6", "", "Clip($0,0,6)"},
    {"leaky_relu", "", "LeakyRelu($0,alpha=@negative_slope)"},
    {"elu", "", "Elu($0,alpha=@alpha)"},
    {"selu", "", "Selu($0,alpha=@alpha,gamma=@scale)"},
    {"gelu", "approximate=0", "Gelu($0)"},
    {"gelu", "approximate=1", "Gelu($0,approximate=tanh)"},
    {"swish silu", "", "Mul($0,Sigmoid($0))"},
    {"hardswish", "", "HardSwish($0)"},
    {"hardsigmoid", "", "HardSigmoid($0,alpha=@slope,beta=@offset)"},
    {"hardtanh", "", "Clip($0,@t_min,@t_max)"},
    {"mish", "lambda=20", "Mish($0)"},
    {"softplus", "", "softplus($0,@beta,@threshold)"},
    {"prelu", "mode=all|channel", "prelu($0,$1,@data_format)"},
    {"softmax", "", "Softmax($0,axis=@axis)"},
    {"log_softmax", "", "LogSoftmax($0,axis=@axis)"},

    {"full", "dtype", "Expand(@value,@shape)"},
    {"full_int_array", "dtype", "Like(@value)"},
    {"full_like", "dtype", "Expand(" SAMPAN_SCALE ",Shape($0))"},
    {"full_with_tensor", "dtype", "Expand(Reshape(Like($0),Shape(0)),Ints($1))"},
    {"full_batch_size_like", "dtype input_dim_idx=0 output_dim_idx=0",
     "Expand(@value,Concat(Shape($0,end=1),Slice(@shape,[1],[99]),axis=0))"},
    {"empty", "dtype", "Expand(0,Ints($0))"},
    {"eye", "", "eye(Ints($0),Ints($1),@dtype)"},
    {"linspace", "", nullptr, same_op},
    {"assign_value assign_value_", "dtype", "Reshape(Like(@values),@shape)"},
    {"arange", "dtype", "Range(Squeeze(Like($0)),Squeeze(Like($1)),Squeeze(Like($2)))"},
    {"shape shape64", "", "Like(Shape($0))"},
    {"numel", "", "Size($0)"},

    {"reshape", "", "Reshape($0,Ints($1))"},
    {"flatten", "",
     "Reshape($0,Concat(Shape($0,end=@start_axis),[-1],Slice(Shape($0,start=@stop_axis),[1],[99]),"
     "axis=0))"},
    {"squeeze", "", nullptr, squeezed},
    {"unsqueeze", "", nullptr, unsqueezed_in_turn},
    {"transpose", "", "Transpose($0,perm=@perm)"},
    {"expand", "", "Expand($0,Abs(Ints($1)))"},
    {"expand_as", "$1=1 target_shape", "Expand($0,Shape($1))"},
    {"tile", "", "tile($0,$1)"},
    {"flip", "", "flip($0,@axis)"},
    {"roll", "", "roll($0,$1,@axis)"},
    {"concat", "", "Concat($0,axis=#1)"},
    {"stack", "", "Concat(Unsqueeze*($0,Ints(@axis)),axis=@axis)"},
    // One of the sizes may be -1, for what the others leave.
    {"split", "",
     "Split($0,Where(Less(Ints($1),[0]),Sub(Gather(Shape($0),Ints($2)),ReduceSum(Max(Ints($1),[0]))"
     "),Ints($1)),axis=#2)"},
    {"split_with_num", "", "Split($0,num_outputs=@num,axis=#1)"},
    {"unbind", "", "unbind($0,@axis)"},
    {"unstack", "num", "unstack($0,@axis)"},
    {"slice", "infer_flags decrease_axis=none", SAMPAN_SLICE},
    {"slice", "infer_flags", "Squeeze(" SAMPAN_SLICE ",@decrease_axis)"},
    {"strided_slice", "", "Slice($0,Ints($1),Ints($2),@axes,Ints($3))"},
    {"gather", "", "gather($0,$1,$2)"},
    {"gather_nd", "", "GatherND($0,Cast($1,to=7))"},
    {"index_select", "", "Gather($0,$1,axis=@axis)"},
    {"take_along_axis", "", "take_along_axis($0,$1,@axis)"},
    {"triu", "", "Trilu($0,Squeeze(Ints(@diagonal)))"},
    {"tril", "", "Trilu($0,Squeeze(Ints(@diagonal)),upper=0)"},
    {"pad3d", "data_format=NCDHW mode=constant", SAMPAN_PAD3D "constant)"},
    {"pad3d", "data_format=NCDHW mode=reflect", SAMPAN_PAD3D "reflect)"},
    {"pad3d", "data_format=NCDHW mode=replicate", SAMPAN_PAD3D "edge)"},
    {"pad3d", "data_format=NCDHW mode=circular", SAMPAN_PAD3D "wrap)"},
    {"pad", "", "pad($0,@paddings,constant,$1)"},

    {"sum", "dtype", "ReduceSum(Like($0),Ints($1),keepdims=@keepdim)"},
    {"mean", "", "ReduceMean($0,Ints($1),keepdims=@keepdim)"},
    {"max", "", "ReduceMax($0,Ints($1),keepdims=@keepdim)"},
    {"min", "", "ReduceMin($0,Ints($1),keepdims=@keepdim)"},
    {"amax", "", "ReduceMax($0,Ints(@axis),keepdims=@keepdim)"},
    {"amin", "", "ReduceMin($0,Ints(@axis),keepdims=@keepdim)"},
    {"argmax", "dtype flatten=0", "Like(ArgMax($0,axis=#1,keepdims=@keepdims))"},
    {"argmin", "dtype flatten=0", "Like(ArgMin($0,axis=#1,keepdims=@keepdims))"},
    {"argmax", "dtype flatten=1 keepdims=0", "Like(argmax($0))"},
    {"argmin", "dtype flatten=1 keepdims=0", "Like(argmin($0))"},
    {"prod", "reduce_all", "ReduceProd($0,Ints($1),keepdims=@keepdim)"},
    {"logsumexp", "reduce_all=0", nullptr, same_op},
    {"logsumexp", "reduce_all=1 axis", "logsumexp($0,_,@keepdim)"},
    {"cumprod", "exclusive=0 reverse=0", nullptr, same_op},
    {"cumsum", "flatten=1 exclusive=0 reverse=0", "cumsum($0)"},
    {"cumsum", "flatten=0", "CumSum($0,Squeeze($1),exclusive=@exclusive,reverse=@reverse)"},
    // The epsilon guards only the gradient.
    {"p_norm", "epsilon asvector=0", "vector_norm($0,@porder,@axis,@keepdim)"},
    {"p_norm", "epsilon axis asvector=1", "vector_norm($0,@porder,_,@keepdim)"},

    {"matmul", "transpose_x=0 transpose_y=0", "MatMul($0,$1)"},
    {"matmul", "transpose_x=0 transpose_y=1", "MatMul($0,^1)"},
    {"matmul", "transpose_x=1 transpose_y=0", "MatMul(^0,$1)"},
    {"matmul", "transpose_x=1 transpose_y=1", "MatMul(^0,^1)"},
    {"bmm", "", "MatMul($0,$1)"},
    {"embedding", "sparse padding_idx=-1", "Gather($1,$0)"},
    {"embedding", "sparse", "embedding($0,$1,@padding_idx)"},
    {"dropout", "seed fix_seed is_test=1 mode=upscale_in_train", "Identity($0)"},
    {"dropout", "seed fix_seed is_test=1 mode=downgrade_in_infer",
     "Mul($0,Sub(1,Reshape(Like($2),Shape(0))))"},
    {"batch_norm batch_norm_",
     "momentum use_global_stats is_test=1 trainable_statistics=0 data_format=NCHW",
     "BatchNormalization($0,$3,$4,$1,$2,epsilon=@epsilon)"},
    {"batch_norm batch_norm_",
     "momentum is_test trainable_statistics use_global_stats=1 data_format=NCHW",
     "BatchNormalization($0,$3,$4,$1,$2,epsilon=@epsilon)"},
    {"layer_norm", "$1=0 $2=0",
     "LayerNormalization($0,Expand(1,[1]),axis=@begin_norm_axis,epsilon=@epsilon)"},
    {"layer_norm", "$1=1 $2=1",
     "LayerNormalization($0,Reshape($1,Shape($0,start=@begin_norm_axis)),"
     "Reshape($2,Shape($0,start=@begin_norm_axis)),axis=@begin_norm_axis,epsilon=@epsilon)"},
    {"layer_norm", "$1=1 $2=0",
     "LayerNormalization($0,Reshape($1,Shape($0,start=@begin_norm_axis)),axis=@begin_norm_axis,"
     "epsilon=@epsilon)"},
    {"group_norm", "$1=1 $2=1 data_format=NCHW",
     "GroupNormalization($0,$1,$2,num_groups=@groups,epsilon=@epsilon)"},
    {"group_norm", "data_format=NCHW", "group_norm($0,@groups,@epsilon,$1,$2)"},
    {"instance_norm", "$1=1 $2=1", "InstanceNormalization($0,$1,$2,epsilon=@epsilon)"},
    {"instance_norm", "", "instance_norm($0,_,_,$1,$2,1,0,@epsilon)"},
    {"conv2d depthwise_conv2d conv3d", "dilations data_format=NCHW|NCDHW", nullptr, conv},
    {"conv2d_transpose depthwise_conv2d_transpose",
     "#2=none data_format=NCHW padding_algorithm=EXPLICIT|VALID", nullptr, conv_transpose},
    {"conv3d_transpose", "output_size=none data_format=NCHW|NCDHW padding_algorithm=EXPLICIT|VALID",
     nullptr, conv_transpose},
    {"pool2d", SAMPAN_ANY_WINDOWS "global_pooling adaptive=1 #1=1,1 pooling_type=avg",
     "GlobalAveragePool($0)"},
    {"pool2d", SAMPAN_ANY_WINDOWS "global_pooling=0 adaptive=1 pooling_type=avg",
     "adaptive_avg_pool2d($0,#1)"},
    {"max_pool2d_with_index", "strides paddings ceil_mode global_pooling=0 adaptive=1",
     "adaptive_max_pool2d($0,@kernel_size)"},
    {"max_pool2d_with_index", "global_pooling=0 adaptive=0",
     "max_pool2d($0,@kernel_size,@strides,@paddings,1,@ceil_mode)", nullptr, 2},
    {"pool3d", SAMPAN_ANY_WINDOWS "global_pooling=0 adaptive=1 pooling_type=avg",
     "adaptive_avg_pool3d($0,@kernel_size)"},
    {"pool2d pool3d", "global_pooling=0 adaptive=0 pooling_type=max|avg data_format=NCHW|NCDHW",
     nullptr, pool},
    {"nearest_interp linear_interp bilinear_interp bicubic_interp",
     "out_d interp_method data_format=NCHW", nullptr, interpolation},
    {"pixel_shuffle", "data_format=NCHW", "DepthToSpace($0,blocksize=@upscale_factor,mode=CRD)"},
    {"rnn", "input_size hidden_size seed dropout_prob is_test=1", nullptr, recurrence},
};

}  // namespace

std::span<const Rule> rules() { return kRules; }

}  // namespace sampan::model::paddle
