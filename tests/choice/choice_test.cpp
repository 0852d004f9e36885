#include <format>
#include <map>

#include "city/road_system.h"
#include "core/random.h"
#include "workspace.h"

namespace tripcast {
namespace {

class choosing : public workspace {
 protected:
  choosing() { write_table("s.csv", city::route_survey(250, 2, 1)); }

  // By case and alternative.
  std::map<std::string, double> probabilities(std::string const& file) {
    run("choice predict model " + file + " --out p.csv");
    std::map<std::string, double> found;
    for (auto const& row : rows_of("p.csv"))
      found[row["case"].dump() + row["alternative"].get<std::string>()] = row["probability"];
    return found;
  }

  static void write_rows(std::string const& file, json const& rows) {
    std::string text = "case,person,alternative,chosen,time,congestion,environment,mode\n";
    for (auto const& row : rows) {
      for (auto const& cell : row) text += (cell.is_string() ? cell.get<std::string>() : cell.dump()) + ",";
      text.back() = '\n';
    }
    write_text(file, text);
  }

  std::string const fit = "choice fit s.csv --attributes time,congestion,environment --out model";
};

TEST_F(choosing, a_logit_on_one_dummy_has_its_closed_form) {
  std::string text = "case,alternative,chosen,cost,time\n";
  for (int i = 0; i < 40; ++i) text += std::format("{0},a,{1:d},1,{3}\n{0},b,{2:d},0,{3}\n", i, i < 10, i >= 10, i);
  write_text("d.csv", text);
  auto const summary = run("choice fit d.csv --attributes cost --method logit --out model");
  EXPECT_NEAR(summary["estimates"]["cost"], std::log(1 / 3.0), 1e-7);
  for (auto const* kind : {"se", "robust_se", "clustered_se"})
    EXPECT_NEAR(summary[kind]["cost"], std::sqrt(1 / 10.0 + 1 / 30.0), 1e-6);
  EXPECT_NEAR(summary["elasticities"][0]["of a"], std::log(1 / 3.0) * 0.75, 1e-6);
  auto const change = run("choice what-if model d.csv --change a:cost=-100%")["shares"][0];
  EXPECT_NEAR(change["after"], 0.5, 1e-6);
  EXPECT_NEAR(change["high"].get<double>() - change["low"].get<double>(), 2 * 1.28 * 0.1875 * 0.365, 0.03);
  expect_refusal("choice fit d.csv --attributes cost,time --method logit --out model", 3, "cannot identify 'time'");
  expect_refusal("choice fit d.csv --attributes cost --constants a --method logit --out model", 3,
                 "cannot identify 'cost', 'asc_a'");
  expect_refusal("choice fit d.csv --attributes chosen --method logit --out model", 3, "separated");
  expect_refusal("choice what-if model d.csv --change a:cots=+1", 2, "Did you mean 'cost'");
}

TEST_F(choosing, a_change_that_cannot_be_is_refused) {
  run("choice fit s.csv --attributes time,congestion --method logit --out model");
  write_text("other.csv", "case,alternative,time,congestion\n1,A,10,1\n1,C,12,1\n");
  expect_refusal("choice what-if model other.csv --change B:time=-20%", 2, "No case offers 'B'");
  expect_refusal("choice what-if model other.csv --change A:time=-11", 2, "negative in 1 case");
  expect_refusal("choice what-if model other.csv --change A:time=20%", 2, "needs its sign");
}

TEST_F(choosing, a_slower_route_never_gains_and_order_never_matters) {
  for (auto const* options :
       {" --method anfis", " --method anfis --constants A", " --context mode", " --context mode --constants A,B"}) {
    run(fit + options + " --report r.html");
    auto const before = probabilities("s.csv");
    auto rows = rows_of("s.csv");
    random_stream random(3);
    for (auto& row : rows)
      row["time"] = row["time"].get<double>() + (row["alternative"] == "B" ? std::exp(random.uniform(-3, 5)) : 0);
    write_rows("slow.csv", rows);
    for (auto const& [key, after] : probabilities("slow.csv"))
      EXPECT_LE(key.ends_with('B') ? after : 0, before.at(key) + 1e-7) << options;
    if (std::string_view(options).contains("constants")) continue;
    rows = rows_of("s.csv");
    for (auto& row : rows) row["alternative"] = row["alternative"] == "A" ? "Z" : row["alternative"];
    write_rows("renamed.csv", rows);
    for (auto const& [key, after] : probabilities("renamed.csv"))
      EXPECT_NEAR(after, before.at(key.ends_with('Z') ? key.substr(0, key.size() - 1) + "A" : key), 1e-5);
  }
}

TEST_F(choosing, the_textbook_flatters_itself_and_plain_anfis_does_not) {
  std::map<std::string, json> scores;
  auto const summary = run("choice evaluate s.csv --attributes time,congestion,environment --report r.html");
  for (auto const& row : summary["scores"]) scores[row["method"]] = row;
  EXPECT_GT(scores["textbook"]["training_accuracy"].get<double>(), scores["textbook"]["accuracy"].get<double>() + 0.15);
  EXPECT_LT(scores["anfis"]["log_loss"], scores["logit"]["log_loss"]);
  EXPECT_LT(scores["auto"]["log_loss"], scores["logit"]["log_loss"]);
  EXPECT_LT(scores["logit"]["log_loss"], scores["shares alone"]["log_loss"]);
}

TEST_F(choosing, a_wide_table_with_words_is_the_long_one) {
  constexpr std::array words{"", "Very low", "low", "Medium", "high", "very high"};
  std::string text = "Survey of routes\nID;choice;A_time;B_time;C_time;congestionA;congestionB;congestionC\n";
  for (std::vector<json> const rows = rows_of("s.csv"); auto const three : rows | std::views::chunk(3)) {
    text += std::format("{};{}", three[0]["person"].get<int>(),
                        three[0]["chosen"] == 1   ? 1
                        : three[1]["chosen"] == 1 ? 2
                                                  : 3);
    for (auto const& row : three) text += ";" + std::to_string(row["time"].get<int>());
    for (auto const& row : three) text += std::string(";") + words.at(row["congestion"]);
    text += "\n";
  }
  write_text("wide.csv", text + "999;0;1;2;3;low;low;low\n");
  std::string const options = " --attributes time,congestion --method logit --out model";
  auto const wide = run("choice fit wide.csv" + options);
  EXPECT_EQ(wide["terms"], run("choice fit s.csv" + options)["terms"]);
  EXPECT_EQ(wide["inputs"][0]["dropped"], json::parse(R"({"case with no choice": 1})"));
}

TEST_F(choosing, scores_weights_availability_and_segments) {
  std::string text = "case,alternative,score,available,weight,group\n";
  for (int i = 0; i < 40; ++i) {  // with ties; the second group has weights of 3 and 1 on shares of 3/4 and 1/4
    text += std::format("{0},a,{1},1,{3},{4}\n{0},b,{2},1,{3},{4}\n{0},c,,0,{3},{4}\n", i,
                        i < 20       ? 2
                        : i % 2 == 0 ? 75
                                     : 25,
                        i < 20       ? 2
                        : i % 2 == 0 ? 25
                                     : 75,
                        i >= 20 && i % 2 == 0 ? 3 : 1, i < 20 ? "x" : "y");
  }
  write_text("d.csv", text);
  run("choice fit d.csv --constants a --segment group --method logit --out model --report r.html");
  auto const found = probabilities("d.csv");
  EXPECT_NEAR(found.at("0.0a"), 0.5, 1e-6);
  EXPECT_NEAR(found.at("39.0a"), 0.625, 1e-6);
  EXPECT_EQ(found.at("39.0c"), 0);
  write_text("d.csv", "case,alternative,group\n1,a,z\n");
  expect_refusal("choice predict model d.csv --out p.csv", 3, "no segment 'z'");
}

}  // namespace
}  // namespace tripcast
