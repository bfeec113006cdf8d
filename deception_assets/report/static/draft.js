// The draft sheet, priced for the teams and budget in the address. It runs after board.js.
"use strict";

const LEAGUE = DATA.league;

function price(teams, budget) {
  const values = new Map(LEAGUE.pitchers.map((id, i) => [id, LEAGUE.values[teams][i]]));
  const drafted = [...values.values()].filter((value) => value > 0);
  const spare = drafted.length * (budget * LEAGUE.slotShare - 1);
  const total = drafted.reduce((sum, value) => sum + value, 0);
  for (const row of rows.filter((each) => values.has(each.pitcher_id))) {
    const value = values.get(row.pitcher_id), dollars = value > 0 ? 1 + (spare * value) / total : 0;
    // The stored figures are rounded as they are shown, and a tie's true order is kept beside them.
    Object.assign(row, {
      draft_value: +value.toFixed(1), draft_value_tie: value, dollars: Math.round(dollars), dollars_tie: value,
    });
  }
}

address.follow((state) => {
  const teams = state.teams in LEAGUE.values ? state.teams : LEAGUE.teams;
  const [least, most] = LEAGUE.budgets, asked = +(state.budget ?? LEAGUE.budget);
  const budget = asked >= least && asked <= most ? asked : LEAGUE.budget;
  inputs.teams.value = teams;
  if (inputs.budget !== document.activeElement) inputs.budget.value = budget;
  const refusal = budget === asked ? "" : ` A budget must be from ${least} to ${most.toLocaleString("en")}.`;
  document.getElementById("league").textContent = `Priced for ${teams} teams with $${budget} each.${refusal}`;
  price(teams, budget);
  drawBoard(state);
});
