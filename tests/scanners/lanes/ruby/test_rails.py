from tests.snippets import assert_marks

FILES = {}

FILES["Gemfile"] = """
gem "rails"
"""

FILES["app/models/folder.rb"] = """
class Folder < ApplicationRecord
  belongs_to :parent, class_name: "Folder", optional: true
  has_many :children, class_name: "Folder", foreign_key: :parent_id
  has_many :notes
  scope :shared, -> { where(shared: true) }

  def root
    parent ? parent.root : self # want RC-2
  end

  def trail
    seen = Set.new
    node = self
    node = node.parent while node && seen.add?(node.id)
    seen
  end

  def level(depth = 0)
    raise "too deep" if depth > 20

    parent.nil? ? depth : parent.level(depth + 1)
  end

  def owner_names
    @owner_names ||= notes.map(&:owner).sort
  end
end
"""

FILES["app/models/note.rb"] = """
class Note < ApplicationRecord
  belongs_to :folder
end
"""

FILES["app/controllers/folders_controller.rb"] = r"""
class FoldersController < ApplicationController
  MAX_IDS = 100
  STATES = %w[draft live gone].freeze
  before_action :authenticate_user!
  before_action :load_folder

  def update
    @folder.update!(parent_id: params[:parent_id])
    render json: [@folder.root, @folder.trail, @folder.level]
  end

  def pick
    ids = note_params[:ids]
    render json: @folder.notes.select { |note| ids.include?(note.id) } # want CX-1 unconfirmed
  end

  def pick_few
    ids = params[:ids]
    return head :bad_request if ids.size > MAX_IDS

    render json: Note.limit(500).select { |note| ids.include?(note.id) }
  end

  def states
    Note.find_each { |note| note.touch if STATES.include?(note.state) }
    Note.all.each { |note| @folder.owner_names.first }
  end

  def pair
    users = User.where(active: true).to_a
    Folder.shared.each_with_index do |folder, position|
      owner = users.find { _1.id == folder.owner_id } # want CX-1
      folder.update(owner: owner, position: position)
    end
  end

  def indexed
    users = User.all.index_by(&:id)
    names = Note.pluck(:title).to_set
    Folder.all.map { |folder| [users[folder.owner_id], users.key?(folder.id), names.include?(folder.name)] }
  end

  def export
    csv = ""
    text = +""
    tags = []
    flat = []
    Note.order(:id).each do |note|
      csv += "#{note.id}\n" # want CX-2
      text << note.title
      tags += note.tags # want CX-2
      flat.concat(note.tags)
    end
    render json: [csv, text, tags, flat]
  end

  def total
    sum = 0
    Note.all.each { |note| sum += note.size }
    render json: [sum, Note.all.inject(0) { |all, note| all + note.size }]
  end

  def unique
    seen = []
    params[:emails].each do |email|
      next if seen.include?(email) # want CX-1

      seen << email
    end
  end

  def search
    pattern = params[:pattern]
    Note.all.select { |note| Regexp.new(pattern).match?(note.body) } # want CX-4
  end

  def related
    Folder.all.each { |folder| Note.where(folder_id: folder.id).count }
    shared = Folder.where(shared: true)
    Note.all.each { |note| shared.find(note.folder_id) }
  end

  private

  def load_folder
    @folder = Folder.find(params[:id])
  end

  def note_params
    params.require(:note).permit(ids: [])
  end
end
"""

FILES["app/workers/sync_worker.rb"] = """
class SyncWorker
  include Sidekiq::Worker

  def perform
    remote = CSV.read("remote.csv")
    remote.each do |row|
      notes.each do |note| # want CX-5
        note.update(body: row[1]) if note.slug == row[0]
      end
    end
    archive
    purge
    Ranking.call(notes)
  end

  private

  def notes
    @notes ||= Note.all.to_a
  end

  def archive
    since = Time.at(0)
    loop do # want RC-4
      page = Note.where("updated_at >= ?", since).order(:updated_at).limit(100).to_a
      break if page.empty?

      page.each(&:archive!)
      since = page.last.updated_at
    end
  end

  def purge
    loop do
      deleted = Note.where(gone: true).limit(100).delete_all
      break if deleted.zero?
    end
  end
end
"""

FILES["app/services/ranking.rb"] = """
module Reports
  class Ranking
    attr_reader :notes

    def self.call(notes)
      new(notes).call
    end

    def initialize(notes)
      @notes = notes
    end

    def call
      notes.map { |note| [note, share(note), place(note)] }
    end

    private

    def share(note)
      note.views / notes.sum(&:views) # want CX-4
    end

    def place(note)
      notes.index(note) # want CX-1
    end
  end
end
"""

FILES["web.rb"] = """
require "sinatra"

def flatten_keys(value)
  value.is_a?(Hash) ? value.values.flat_map { |inner| flatten_keys(inner) } : [value]
end

post "/teams" do
  body = JSON.parse(request.body.read)
  queue = body["players"].dup
  queue.delete_at(0) until queue.empty? # want CX-3
  body["players"].permutation.to_a.first(10).to_json # want CX-6
end
"""


def test_rails_and_sidekiq():
    assert_marks(FILES)


def test_fetch_with_a_block_is_a_memo_and_a_top_model_is_a_tenant():
    source = """
        class Listener < ApplicationRecord
          has_many :plays
          has_many :downloads
        end

        class PlaysController < ApplicationController
          def index
            plays = Listener.find(params[:id]).plays.to_a
            render json: [best(params[:seconds].to_i), plays.map { |play| plays.index(play) }] # want CX-1
          end

          private

          def best(seconds)
            @best.fetch(seconds) { @best[seconds] = seconds < 2 ? 1 : best(seconds - 1) + best(seconds - 2) }
          end
        end
    """
    assert_marks({"app/controllers/plays_controller.rb": source}, classes=frozenset({"CX-1", "RC-3"}))


def test_a_constant_is_not_filled_by_what_its_object_was_made_from():
    form = """
class Upload
  include ActiveModel::Model
  BANNED = %w[exe bat]
  attr_accessor :names

  def banned?
    names.any? { |name| BANNED.include?(name) } # want CX-1 refuted
  end
end
"""
    controller = """
class UploadsController < ApplicationController
  def create
    upload = Upload.new(params.require(:upload))
    render json: upload.banned?
  end
end
"""
    files = {"app/models/upload.rb": form, "app/controllers/uploads_controller.rb": controller}
    assert_marks({"Gemfile": FILES["Gemfile"], **files})
