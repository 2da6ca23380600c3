// The core's port, and the address of the word that its sequencer issues.
module whole (
    input  logic        clock,
    input  logic [31:0] in,
    output logic [31:0] out
);
  core dut (clock, in[31], in[19:8], in[20], in[7:0], out[7:0], );
  assign out[31:8] = {16'(dut.sequencer.address), 8'b0};
endmodule
