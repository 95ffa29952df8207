# The readings of ZCS.
question: How much do our readings of Wilson (1994) change ZCS's results?
env: [woods1, woods7]
seeds: 400
arms:
  zcs: {algorithm: zcs}
  early_tax: {algorithm: zcs, algorithm.tax_order: early}
  rho_counts_calls: {algorithm: zcs, algorithm.rho: 0.5}
  zcs_taxed: {algorithm: zcs, algorithm.tau: 0.4, env: woods7}
  early_heavy_tax: {algorithm: zcs, algorithm.tau: 0.4, algorithm.tax_order: early, env: woods7}
claims:
  tax_order_woods1: {says: The tax's order matters little., same: [early_tax, zcs], margin: 0.13, env: woods1}
  tax_order_woods7: {says: The tax's order matters little., same: [early_tax, zcs], margin: 0.26, env: woods7}
  tax_order_heavy: {says: It matters little at τ = 0.4 too., same: [early_heavy_tax, zcs_taxed], margin: 0.33}
  rho_woods1: {says: ρ may count offspring or calls., same: [rho_counts_calls, zcs], margin: 0.13, env: woods1}
  rho_woods7:
    {says: ρ may count offspring or calls., same: [rho_counts_calls, zcs], margin: 0.26, env: woods7,
     note: The other reading doubles the GA's offspring.}
