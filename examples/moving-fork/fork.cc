// The fork adds an op, an attr and a dtype.

REGISTER_OP("ClipSpikes").Input("x: float").Output("y: float");

REGISTER_OP("Smooth").Input("x: T").Output("y: T").Attr("T: {half, float}");

REGISTER_OP("Resample").Input("x: float").Output("y: float").Attr("mode: int = 0");

REGISTER_OP("Window").Input("x: T").Output("y: T").Attr("T: {float, int32}");
