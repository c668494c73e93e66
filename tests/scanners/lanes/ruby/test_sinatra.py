from tests.snippets import assert_marks

FILES = {}

FILES["Gemfile"] = """
gem "sinatra"
"""

FILES["app.rb"] = """
require "sinatra/base"

class Planner < Sinatra::Base
  helpers do
    def payload
      @payload ||= JSON.parse(request.body.read, symbolize_names: true)
    end
  end

  post "/resolve" do
    data = JSON.parse(request.body.read)
    graph = data.fetch("needs")
    order = []
    visit = lambda do |name|
      graph.fetch(name, []).each { |other| visit.call(other) } # want RC-2
      order << name
    end
    visit.call(data["start"])
    order.to_json
  end

  post "/walk" do
    graph = JSON.parse(request.body.read)
    queue = [params[:from]]
    while (name = queue.shift) # want RC-2
      queue.concat(graph[name] || [])
    end
  end

  post "/tags" do
    payload[:tags].each_with_object([]) { |tag, kept| kept << tag unless kept.include?(tag) }.to_json # want CX-1
  end

  get "/ledger" do
    Ledger.new(DB[:entries].where(open: true).all, DB[:accounts].all).lines.to_json
  end

  get "/codes" do
    codes = Voucher.select_map(:code)
    Order.order(:id).all.count { |order| codes.include?(order.code) }.to_s # want CX-1
  end
end
"""

FILES["lib/ledger.rb"] = r"""
class Ledger
  Line = Struct.new(:entry, :account)

  def initialize(entries, accounts)
    @entries, @accounts = entries, accounts
  end

  def lines
    text = String.new
    @entries.sort_by { |entry| entry[:at] }.map.with_index do |entry, at|
      text = "#{text}#{entry[:memo]}\n" # want CX-2
      Line.new(entry, account_for(entry))
    end
  end

  private

  def account_for(entry)
    @accounts.detect { |account| account[:id] == entry[:account_id] } # want CX-1
  end
end
"""


def test_sinatra_and_sequel():
    assert_marks(FILES)
