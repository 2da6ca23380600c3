// The arithmetic units side by side. Every field of `in` and `out` is a multiple of 32 bits.
module units (
    input  logic          clock,
    input  logic [1567:0] in,
    output logic [1567:0] out
);
  logic [755:0] a, b;
  logic [7:0] operation, position, given, flags;
  assign {a, b} = {in[0+:756], in[768+:756]};
  assign {flags, given, position, operation} = in[1536+:32];
  assign {out[756+:12], out[1524+:12], out[1560+:8]} = '0;

  sike_multiplier multiplier (clock, a, b, out[0+:756]);
  sike_adder adder (clock, flags[0], a, b, out[768+:756]);
  sike_keccak keccak (clock, flags[1], flags[2], position, flags[3] ? given : 8'b0, out[1536+:8], );

  logic [7:0] scaled, reduced;
  sike_converter converter (clock, operation[4:0], a[62:0], position, given, scaled, reduced);
  logic [15:0] written;
  always_ff @(posedge clock) written <= {reduced, scaled};
  assign out[1544+:16] = written;
endmodule
