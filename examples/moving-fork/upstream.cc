// A later upstream release adds an attr of the same name and the same dtype, and drops another.

REGISTER_OP("Resample")
    .Input("x: float")
    .Output("y: float")
    .Attr("mode: {'linear', 'cubic'} = 'linear'");

REGISTER_OP("Smooth").Input("x: T").Output("y: T").Attr("T: {half, float, double}");

REGISTER_OP("Window").Input("x: T").Output("y: T").Attr("T: {float}");
