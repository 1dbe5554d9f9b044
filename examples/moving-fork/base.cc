// The ops of the upstream release that the fork was made from.

REGISTER_OP("Resample").Input("x: float").Output("y: float");

REGISTER_OP("Smooth").Input("x: T").Output("y: T").Attr("T: {float}");

REGISTER_OP("Window").Input("x: T").Output("y: T").Attr("T: {float, int32}");
